import { compareText, groupBy } from "@/lib/model/collections";
import { type FlowRun, sumRuns } from "@/lib/model/flows";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import type { FlowRow } from "@/lib/model/views/pipelines";
import { db } from "@/lib/platform/store/current";
import { idList, selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";
import { RUN_COUNTS } from "./updates";

/** A row of the grid. A flow that writes two datasets has two, since their counts do not add. */
export interface Flow {
  datasetId: number;
  dataset: string;
  dropLimit: number;
  flow: string | null;
  /** The times of its first and last run in the updates shown. */
  since: number;
  until: number;
}

interface Trouble {
  failedAt: number;
  warnedAt: number;
  peakRate: number;
}

async function loadFlows({ byId }: Catalog, updateIds: number[]): Promise<Flow[]> {
  const flows = await db().query<Omit<Flow, "dataset" | "dropLimit"> & Trouble>(sql`
    SELECT r."datasetId", r.flow, min(r.at) AS since, max(r.at) AS until,
      max(CASE WHEN r.stopped OR r.status IN ('fail', 'error') THEN u.at ELSE 0 END) AS "failedAt",
      max(CASE WHEN r.status = 'warn' THEN u.at ELSE 0 END) AS "warnedAt",
      max(CASE WHEN NOT r.stopped AND r.received > 0 THEN (r.dropped + r.quarantined) / r.received ELSE 0.0 END) AS "peakRate"
    FROM "PipelineUpdate" u CROSS JOIN "Run" r
    WHERE u.id IN ${idList(updateIds)} AND r."updateId" = u.id AND ${RUN_COUNTS} GROUP BY r."datasetId", r.flow`);
  return flows
    .flatMap((flow) => {
      const entry = byId.get(flow.datasetId);
      return entry ? { ...flow, dataset: entry.name, dropLimit: entry.dropLimit ?? DEFAULT_DROP_LIMIT } : [];
    })
    .sort(
      (a, b) =>
        b.failedAt - a.failedAt ||
        b.warnedAt - a.warnedAt ||
        b.peakRate - a.peakRate ||
        compareText(a.flow ?? a.dataset, b.flow ?? b.dataset) ||
        compareText(a.dataset, b.dataset),
    );
}

/** The flows that ran in these updates: those that failed most recently first, then warned, then dropped most. */
export function readFlows(catalog: Catalog, updateIds: number[]): Promise<Flow[]> {
  // One entry for all pipelines, so that browsing them cannot push dearer values out.
  return remember(`flows ${catalog.environment}`, `${catalog.revision.data} ${updateIds}`, () =>
    loadFlows(catalog, updateIds),
  );
}

export async function loadRows(flows: Flow[], updateIds: number[]): Promise<FlowRow[]> {
  const wanted = flows.map((flow, position) => ({ ...flow, position }));
  const columns = { position: "int", datasetId: "int", flow: "text", since: "float", until: "float" } as const;
  // The `+ 0` keeps the planner on the index by dataset, since an update may have thousands of other flows.
  const runs = await db().query<FlowRun & { position: number; updateId: number }>(sql`
    SELECT s.position, r."updateId", r.key, r.at, r.status, r.stopped, r.received, r.dropped, r.quarantined, r.written
    FROM (${selectRows(columns, wanted)}) AS s CROSS JOIN "Run" r
    WHERE r."datasetId" = s."datasetId" AND r.at BETWEEN s.since AND s.until AND r."updateId" + 0 IN ${idList(updateIds)}
      AND coalesce(r.flow, '') = coalesce(s.flow, '') AND ${RUN_COUNTS}`);
  const cells = groupBy(runs, ({ position, updateId }) => `${position} ${updateId}`);
  return flows.map(({ flow, dataset, dropLimit }, position) => ({
    flow,
    dataset,
    dropLimit,
    cells: updateIds.map((updateId) => sumRuns(cells.get(`${position} ${updateId}`) ?? [])),
  }));
}
