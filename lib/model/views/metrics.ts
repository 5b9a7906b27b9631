import type * as z from "zod";
import { Flag, InEnvironment } from "./common";

export const MetricsQuery = InEnvironment.extend({
  datasets: Flag.default(true).describe("Whether to give series for each dataset, or only for each owner."),
});
export type MetricsQuery = z.output<typeof MetricsQuery>;
