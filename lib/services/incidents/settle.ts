import { advance, type Note } from "@/lib/model/incidents/advance";
import type { Finding } from "@/lib/model/incidents/findings";
import { routeOf } from "@/lib/model/incidents/policy";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { type Pace, pacedFor } from "@/lib/platform/pace";
import { db, store } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { type Catalog, readCatalog } from "@/lib/services/datasets/catalog";
import { isImportant } from "@/lib/services/datasets/importance";
import { type Graph, readGraph } from "@/lib/services/lineage/graph";
import { loadBoard, saveBoard } from "./board";

const NOTES_PER_TRANSACTION = 1000;
const GROUPED_LAYOUT = "layout that incidents were grouped by";

type NoteRow = Omit<Note, "findings"> & { id: number; findings: string };

async function takeNotes(tx: Transaction, catalog: Catalog, graph: Graph, lastNote: number): Promise<Note[]> {
  const rows = await tx.query<NoteRow>(sql`
    SELECT n.*, d.name, d.owner, d.environment, d.sample, p.name AS pipeline,
      CASE WHEN u."failedBeforeFlows" THEN u.key END AS "crashedUpdate"
    FROM "FaultNote" n JOIN "Dataset" d ON d.id = n."datasetId"
    LEFT JOIN "PipelineUpdate" u ON u.id = (
      SELECT max("updateId") FROM "Run" r WHERE r."datasetId" = d.id AND r.at = d."lastRunAt")
    LEFT JOIN "Pipeline" p ON p.id = u."pipelineId"
    WHERE n.id <= ${lastNote} AND d.environment = ${catalog.environment} ORDER BY n.id LIMIT ${NOTES_PER_TRANSACTION}`);
  await tx.execute(sql`DELETE FROM "FaultNote" WHERE id IN ${idList(rows.map(({ id }) => id))}`);
  return rows.map((row) => {
    const entry = catalog.byId.get(row.datasetId);
    const matters = entry !== undefined && isImportant(entry, graph);
    const findings: Finding[] = JSON.parse(row.findings);
    return {
      ...row,
      sample: Boolean(row.sample),
      findings: findings.filter((finding) => routeOf(finding, matters) === "incident"),
    };
  });
}

/** False when the notes are only of faults that go to the digest, which is then no reason to read every incident. */
async function concernIncidents(tx: Transaction, notes: Note[]): Promise<boolean> {
  if (notes.some(({ findings }) => findings.length > 0)) return true;
  const failing = await tx.query(sql`
    SELECT id FROM "Trouble"
    WHERE "datasetId" IN ${idList(notes.map(({ datasetId }) => datasetId))} AND "recoveredAt" IS NULL LIMIT 1`);
  return failing.length > 0;
}

async function settleEnvironment(
  environment: string,
  lastNote: number,
  mustRegroup: boolean,
  pace: Pace,
): Promise<void> {
  const catalog = await readCatalog(environment);
  const graph = await readGraph(catalog);
  // Worked out on first use, which should not be while the store is held.
  graph.reachOf(0);
  for (let isLast = false; !isLast; ) {
    isLast = await pace(() =>
      transact(async (tx) => {
        const notes = await takeNotes(tx, catalog, graph, lastNote);
        if (mustRegroup || (await concernIncidents(tx, notes))) {
          const board = await loadBoard(
            tx,
            sql`environment = ${environment} AND ("resolvedAt" IS NULL OR "resolvedAt" >= ${tx.now - TIMING.relapseWithin})`,
          );
          advance(board, notes, graph, tx.now, mustRegroup);
          await saveBoard(tx, board);
        }
        return notes.length < NOTES_PER_TRANSACTION;
      }),
    );
  }
}

/**
 * Brings incidents up to date with every result that has been acknowledged. The job calls it, and so does each read,
 * which is why none is ever behind. With nothing to do it is one query. Writers queue, so replicas may all call it.
 */
export async function settleIncidents(pace: Pace = pacedFor(undefined)): Promise<void> {
  const { caches } = store();
  const [pending] = await db().query<{ layout: number; lastNote: number | null; regroupAt: number | null }>(sql`
    SELECT layout, (SELECT max(id) FROM "FaultNote") AS "lastNote",
      (SELECT min("regroupAt") FROM "Incident" WHERE "regroupAt" IS NOT NULL) AS "regroupAt"
    FROM "Revision"`);
  const { layout, lastNote, regroupAt } = pending as NonNullable<typeof pending>;
  // Lineage that arrives after the failures still ties them together.
  const mustRegroup = caches.get(GROUPED_LAYOUT) !== layout || (regroupAt ?? Infinity) <= Date.now();
  if (lastNote === null && !mustRegroup) return;
  const environments = await db().query<{ environment: string }>(sql`
    SELECT d.environment FROM "FaultNote" n JOIN "Dataset" d ON d.id = n."datasetId"
    UNION SELECT environment FROM "Incident" WHERE "resolvedAt" IS NULL AND ${Number(mustRegroup)} = 1`);
  for (const { environment } of environments) await settleEnvironment(environment, lastNote ?? 0, mustRegroup, pace);
  caches.set(GROUPED_LAYOUT, layout);
}
