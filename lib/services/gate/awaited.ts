import { formatTime } from "@/lib/model/format";
import type { GateNode } from "@/lib/model/gate/concerns";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";

/** A name like `all` or `orders.csv` is used again each day. One with a date or a serial number is not. */
const NAMES_ONE_DELIVERY = /\d{4}/;

interface Reported {
  datasetId: number;
  delivery: string | null;
  outcome: "stopped" | "again" | "new";
}

function readReported(datasetIds: number[], since: number): Promise<Reported[]> {
  return readRows<Reported>(
    db(),
    ["datasetId", "delivery", "outcome"],
    sql`FROM (
      SELECT n."datasetId", n.delivery, CASE WHEN n.stopped THEN 'stopped' WHEN EXISTS (SELECT 1 FROM "Run" e
        WHERE e."datasetId" = n."datasetId" AND e.delivery = n.delivery AND e.at < ${since} AND NOT e.stopped
      ) THEN 'again' ELSE 'new' END AS outcome
      FROM (SELECT DISTINCT "datasetId", delivery, stopped FROM "Run"
        WHERE "datasetId" IN ${idList(datasetIds)} AND at >= ${since} AND (status <> 'skipped' OR stopped)) AS n
    ) AS reported`,
  );
}

/** Of these datasets, those that have no result as new as `since`, each with a sentence that says so. */
export async function findAwaited(nodes: GateNode[], since: number): Promise<Map<number, string>> {
  const time = formatTime(since);
  const awaited = new Map(nodes.map(({ id }) => [id, `Nothing has been reported since ${time}.`]));
  if (nodes.length === 0) return awaited;
  const stillStopped = new Set(
    nodes.filter(({ faults }) => faults.some(({ type }) => type === "stopped")).map(({ id }) => id),
  );
  for (const { datasetId, delivery, outcome } of await readReported([...awaited.keys()], since)) {
    // When no file has come, `sluice check` judges yesterday's again. That is not today's result, and neither may it
    // make today's stopped load pass for a good one.
    const counts =
      outcome === "stopped"
        ? stillStopped.has(datasetId)
        : outcome === "new" || !NAMES_ONE_DELIVERY.test(delivery ?? "");
    if (counts) awaited.delete(datasetId);
    else if (awaited.has(datasetId)) awaited.set(datasetId, `No new delivery has been published since ${time}.`);
  }
  return awaited;
}
