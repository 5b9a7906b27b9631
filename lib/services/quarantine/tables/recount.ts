// Brings loads' counts into line with the rows that have joined them.
import { withoutFigures } from "@/lib/importers/tables/reformatted-values";
import { groupBy, sumBy } from "@/lib/model/collections";
import { type Counts, joinCounts } from "@/lib/model/quarantine/join";
import { IGNORE_KNOWN, insertRows, updateRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Changes, markRewritten } from "@/lib/services/health/changes";
import { ROWS_IN_BLOCK } from "@/lib/services/quarantine/ledger";
import type { ReasonCounts } from "./spans";

const COUNTS = { received: "float", dropped: "float", quarantined: "float" } as const;

interface Held {
  runId: number;
  rows: number;
  /** Null for rows that the run sent itself. */
  reasons: string | null;
}

interface Broken {
  runId: number;
  name: string;
  failed: number;
}

/** A rule that is declared on a view has the view's name after its own, and a reason has lost its figures. */
export function ruleOf(name: string): string {
  return withoutFigures(name.replace(/ \([^()]*\)$/, "")).toLowerCase();
}

function rowsSeen(held: Held[], broken: Broken[] = []): number {
  const failures = new Map<string, number>();
  for (const { name, failed } of broken) failures.set(ruleOf(name), (failures.get(ruleOf(name)) ?? 0) + failed);
  const named = new Set<string>();
  let rows = 0;
  for (const { reasons } of failures.size > 0 ? held : []) {
    for (const [names, count] of JSON.parse(reasons ?? "[]") as ReasonCounts) {
      const rules = names.map(ruleOf).filter((name) => failures.has(name));
      for (const rule of rules) named.add(rule);
      if (rules.length > 0) rows += count;
    }
  }
  return Math.min(
    rows,
    sumBy([...named], (rule) => failures.get(rule) ?? 0),
  );
}

/** `loads` says of each run whether it has counts even with no rows. Runs in `others` go back to their own counts. */
export async function recount(
  changes: Changes,
  datasetId: number,
  loads: Map<number, boolean>,
  others: number[],
): Promise<void> {
  const { tx } = changes;
  const ids = idList([...loads.keys(), ...others]);
  const runs = await tx.query<Counts & { id: number; at: number; written: number | null }>(sql`
    SELECT id, at, received, dropped, quarantined, written FROM "Run" WHERE id IN ${ids}`);
  const joined = await tx.query<Counts & { runId: number }>(sql`
    SELECT "runId", received, dropped, quarantined FROM "JoinedLoad" WHERE "runId" IN ${ids}`);
  const held = await tx.query<Held>(sql`
    SELECT b."runId", ${ROWS_IN_BLOCK} AS "rows", s.reasons FROM "QuarantineBlock" b LEFT JOIN "QuarantineSpan" s ON s.id = b.id
    WHERE b."runId" IN ${idList(loads.keys())}`);
  const heldBy = groupBy(held, ({ runId }) => runId);
  const broken = await tx.query<Broken>(sql`
    SELECT x."runId", c.name, x.failed FROM "Result" x CROSS JOIN "Check" c
    WHERE x."runId" IN ${idList(heldBy.keys())} AND x.failed > 0 AND c.id = x."checkId"`);
  const [ownOf, brokenIn] = [new Map(joined.map((own) => [own.runId, own])), groupBy(broken, ({ runId }) => runId)];

  const changed = runs.flatMap((run) => {
    const blocks = heldBy.get(run.id) ?? [];
    const sum = (isSent: boolean): number =>
      sumBy(blocks, ({ rows, reasons }) => ((reasons === null) === isSent ? rows : 0));
    const [own, rows] = [ownOf.get(run.id) ?? run, sum(false)];
    const { received, dropped, quarantined } =
      rows > 0 || loads.get(run.id)
        ? joinCounts({ own, written: run.written, sent: sum(true), rows, seen: rowsSeen(blocks, brokenIn.get(run.id)) })
        : own;
    if (received === run.received && dropped === run.dropped && quarantined === run.quarantined) return [];
    markRewritten(changes, datasetId, run.at);
    return { id: run.id, received, dropped, quarantined, own: { ...own, runId: run.id, datasetId } };
  });
  const own = changed.map((run) => run.own);
  await insertRows(tx, "JoinedLoad", { runId: "int", datasetId: "int", ...COUNTS }, own, IGNORE_KNOWN);
  await updateRows(tx, "Run", COUNTS, changed);
}
