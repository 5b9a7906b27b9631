import * as z from "zod";
import { Label } from "@/lib/model/fields";
import { InEnvironment } from "./common";
import { RangeQuery } from "./range";
import { RunsQuery } from "./runs";
import { STREAM_RANGES } from "./streams";

const Offset = z.coerce.number().int().min(0).optional();

/** The Dataset page's URL. */
export const DatasetPageQuery = RangeQuery.safeExtend({
  ...InEnvironment.shape,
  tab: z.enum(["runs", "profile", "contract", "settings"]).optional(),
  check: Label.optional(),
  run: Label.optional(),
  version: Label.optional(),
  historyFrom: Offset,
  day: RunsQuery.shape.day,
  cursor: RunsQuery.shape.cursor,
  /** Where the list of checks, or of a run's results, starts. */
  checksFrom: Offset,
  stream: z.enum(STREAM_RANGES).optional(),
  show: z.enum(["retired"]).optional(),
});
export type DatasetPageQuery = z.output<typeof DatasetPageQuery>;
