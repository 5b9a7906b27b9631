import * as z from "zod";
import { DatasetName } from "@/lib/model/fields";
import { InEnvironment, IsoDay, IsoTime, Paging, pageOf } from "./common";
import { InQueue } from "./quarantine-rows";
import { RangeQuery, RangeView } from "./range";
import { Closed, RowStates, Settlement } from "./row-states";
import { RunsQuery } from "./runs";

export type { RowStates, Settlement };

const Counts = RowStates.extend({
  received: z.number(),
  accepted: z.number(),
  dropped: z.number(),
  quarantined: z.number(),
});

export const LoadLedger = Counts.extend({
  run: z.string(),
  at: IsoTime,
  delivery: z.string().nullable(),
  settlement: Settlement,
  settled: z.boolean(),
});
export type LoadLedger = z.output<typeof LoadLedger>;

export const LedgerQuery = InQueue.extend({ limit: Paging.limit, cursor: RunsQuery.shape.cursor });
export type LedgerQuery = z.output<typeof LedgerQuery>;

export const LedgerView = pageOf(LoadLedger).extend({
  totals: Counts.describe("Of every load, apart from those stopped or replaced."),
});
export type LedgerView = z.output<typeof LedgerView>;

export const BacklogQuery = RangeQuery.safeExtend({
  ...InEnvironment.shape,
  dataset: DatasetName.optional().describe("Every dataset unless set."),
});
export type BacklogQuery = z.output<typeof BacklogQuery>;

const Resolving = {
  medianHours: z.number().nullable().describe("From a row's load to its closing, over the rows closed."),
  longestHours: z.number().nullable(),
};

export const BacklogView = z.object({
  range: RangeView,
  days: z.array(
    Closed.extend({
      day: IsoDay,
      arrived: z.number(),
      backlog: z.number().describe("Pending or releasing at the day's end."),
      ...Resolving,
    }),
  ),
  ...Resolving,
});
export type BacklogView = z.output<typeof BacklogView>;
