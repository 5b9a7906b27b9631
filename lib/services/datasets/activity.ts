import { groupBy } from "@/lib/model/collections";
import { share } from "@/lib/model/ledger";
import { RECENT_RUNS } from "@/lib/model/listing";
import { dayOf } from "@/lib/model/time";
import type { Activity } from "@/lib/model/views/dataset-list";
import type { Status } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { selectRows } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Entry } from "./catalog";

const DAYS = 30;

/** Recent runs and daily drop rates, for the few datasets on a page. */
export async function readActivity(entries: Entry[]): Promise<Map<number, Activity>> {
  const starts = entries.map(({ id, lastRunAt }) => ({ id, first: dayOf(lastRunAt ?? 0) - DAYS + 1 }));
  const wanted = selectRows({ id: "int", first: "int" }, starts);
  // SQLite has no LATERAL, so each dataset's cut-off is found first. Both steps walk the index on (datasetId, at).
  const runs = await db().query<{ id: number; status: Status | null; stopped: boolean }>(sql`
    WITH cutoff AS MATERIALIZED (
      SELECT s.id, coalesce((SELECT at FROM "Run" WHERE "datasetId" = s.id
        ORDER BY at DESC LIMIT 1 OFFSET ${literal(String(RECENT_RUNS - 1))}), 0) AS at
      FROM (${wanted}) AS s)
    SELECT c.id, r.status, r.stopped FROM cutoff c CROSS JOIN "Run" r
    WHERE r."datasetId" = c.id AND r.at >= c.at ORDER BY r.at, r.stopped, r.key`);
  const days = await db().query<{ id: number; place: number; received: number; removed: number }>(sql`
    SELECT s.id, d.day - s.first AS place, d.received, d.dropped + d.quarantined AS removed
    FROM (${wanted}) AS s CROSS JOIN "DatasetDay" d WHERE d."datasetId" = s.id AND d.day >= s.first AND d.received > 0`);
  const runsOf = groupBy(runs, ({ id }) => id);
  const daysOf = groupBy(days, ({ id }) => id);
  return new Map(
    entries.map(({ id }) => {
      const dailyRates = new Array<number | null>(DAYS).fill(null);
      for (const { place, received, removed } of daysOf.get(id) ?? []) {
        if (place < DAYS) dailyRates[place] = share(removed, received);
      }
      const recent = (runsOf.get(id) ?? []).slice(-RECENT_RUNS);
      return [id, { runs: recent.map(({ status, stopped }) => ({ status, stopped })), dailyRates }];
    }),
  );
}
