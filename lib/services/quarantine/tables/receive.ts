import type { Actor } from "@/lib/model/actor";
import { parseOrExplain } from "@/lib/model/errors";
import { SentTableRows, type TakenTableRows } from "@/lib/model/views/quarantine-tables";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { changeDatasets } from "@/lib/services/health/refresh";
import { Tally } from "@/lib/services/ingest/intake";
import { takeTableRows } from "./take";

/** Takes one piece of a pull of a quarantine table. `readBody` is called only for someone who may send one. */
export async function receiveTableRows(
  actor: Actor,
  asked: string | undefined,
  readBody: () => unknown,
): Promise<TakenTableRows> {
  const environment = authoriseIn(actor, "ingest", asked);
  const piece = parseOrExplain(SentTableRows, await readBody());
  if (piece.rows.length === 0 && !piece.read && piece.memory === undefined) {
    const [table] = await db().query<{ memory: string | null }>(sql`
      SELECT t.memory FROM "Alias" a CROSS JOIN "QuarantineTable" t
      WHERE a.environment = ${environment} AND a.name = ${piece.dataset} AND t."datasetId" = a."datasetId"`);
    return { added: 0, notes: [], memory: table?.memory ?? null };
  }
  const tally = new Tally();
  await changeDatasets((changes) =>
    takeTableRows({ ...changes, actor, environment, sample: false, tally, ids: new Map() }, [piece]),
  );
  return { added: tally.records.added, notes: [...tally.notes], memory: null };
}
