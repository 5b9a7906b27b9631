import * as z from "zod";
import { LooseCount, LooseLabel } from "@/lib/importers/foreign-text";
import { eventTime, LongText } from "@/lib/model/fields";

const LooseText = z.string().nullish().catch(undefined);

const Check = z.object({
  name: LongText.trim().min(1, "is empty"),
  definition: z.string().nullish(),
  dataSource: LooseLabel,
  table: LooseLabel,
  column: LooseLabel,
  outcome: z.enum(["pass", "warn", "fail", "unevaluated", "excluded"]).nullish(),
  location: z.object({ filePath: LooseLabel }).nullish(),
  metrics: z.array(z.string()).nullish(),
  diagnostics: z
    .object({
      value: z.number().nullish().catch(undefined),
      measure: LooseLabel,
      warn: z.unknown().optional(),
      fail: z.unknown().optional(),
      blocks: z.array(z.object({ totalFailingRows: LooseCount })).nullish(),
      v4: z
        .object({
          failedRowsCount: LooseCount,
          checkRowsTested: LooseCount,
          datasetRowsTested: LooseCount,
          missingCount: LooseCount,
        })
        .nullish(),
    })
    .nullish(),
  // Soda 4 alone has these.
  checkPath: LooseLabel,
  checkType: LooseLabel,
  datasetPrefix: z.array(LooseLabel).nullish(),
});
export type Check = z.output<typeof Check>;

function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

/** Soda 3's scan results, and what Soda 4 builds for Soda Cloud, which grew out of them. */
export const Scan = z.object({
  definitionName: LooseLabel,
  defaultDataSource: LooseLabel,
  scanStartTimestamp: eventTime("utc"),
  hasErrors: z.boolean(),
  checks: listOf(Check),
  automatedMonitoringChecks: listOf(z.unknown()),
  profiling: listOf(z.unknown()),
  metrics: listOf(z.object({ identity: LooseLabel, metricName: LooseLabel, value: z.unknown().optional() })),
  queries: listOf(z.object({ dataSource: LooseLabel, table: LooseLabel, exception: LooseText })),
  logs: listOf(z.object({ level: LooseLabel, message: LooseText })),
  contract: z.unknown().optional(),
});
export type Scan = z.output<typeof Scan>;
