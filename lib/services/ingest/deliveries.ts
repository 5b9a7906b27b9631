import { compareText, groupBy } from "@/lib/model/collections";
import { updateRows } from "@/lib/platform/store/bulk";
import { selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Changes, markRewritten } from "@/lib/services/health/changes";
import { followRuns } from "@/lib/services/quarantine/blocks/hold";
import { markHeirs } from "@/lib/services/quarantine/blocks/inherit";

export interface Delivery {
  datasetId: number;
  delivery: string;
}

interface Evaluation extends Delivery {
  id: number;
  key: string;
  at: number;
  stopped: boolean;
  replaced: boolean;
}

/**
 * Of a delivery's loads only the newest that published counts: it replaces the others' ledgers and pending rows.
 * A stopped load published nothing, so it replaces nothing.
 */
export async function settleDeliveries(changes: Changes, deliveries: Delivery[]): Promise<void> {
  if (deliveries.length === 0) return;
  const loads = await changes.tx.query<Evaluation>(sql`
    SELECT r.id, r."datasetId", r.delivery, r.key, r.at, r.stopped, r.replaced
    FROM (SELECT DISTINCT * FROM (${selectRows({ datasetId: "int", delivery: "text" }, deliveries)}) AS sent) AS s
    CROSS JOIN "Run" r WHERE r."datasetId" = s."datasetId" AND r.delivery = s.delivery AND r.mode = 'load'`);
  const heirs: number[] = [];
  const flipped = [...groupBy(loads, ({ datasetId, delivery }) => `${datasetId} ${delivery}`).values()].flatMap(
    (same) => {
      const [counting] = same
        .filter(({ stopped }) => !stopped)
        .sort((a, b) => b.at - a.at || compareText(b.key, a.key));
      if (counting && same.length > 1) heirs.push(counting.id);
      return same.filter((load) => load.replaced !== (!load.stopped && load !== counting));
    },
  );
  for (const { datasetId, at } of flipped) markRewritten(changes, datasetId, at);
  await updateRows(
    changes.tx,
    "Run",
    { replaced: "bool" },
    flipped.map(({ id, replaced }) => ({ id, replaced: !replaced })),
  );
  await followRuns(changes.tx, [...flipped.map(({ id }) => id), ...heirs]);
  await markHeirs(changes.tx, heirs);
}
