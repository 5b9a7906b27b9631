import * as z from "zod";
import { LooseCount, LooseLabel, Prose } from "@/lib/importers/foreign-text";
import { eventTime, Label } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { EVENT_TYPES } from "./facts";

// Only what Sluice uses. A facet's fields are all optional, since a deleted facet has none.

const Id = z.object({ namespace: Label, name: Label });
const Ownership = z.object({ owners: z.array(z.object({ name: LooseLabel })).nullish() }).nullish();
const RowCount = z.object({ rowCount: LooseCount }).nullish();

const Comparison = z.object({ severity: LooseLabel, expected: LooseLabel, actual: LooseCount });
const Assertion = Comparison.extend({ assertion: Label, success: z.boolean(), name: LooseLabel, column: LooseLabel });
const Test = Comparison.extend({ name: Label, status: Label, type: LooseLabel });

const InputField = Id.extend({
  field: LooseLabel,
  transformations: z.array(z.object({ type: LooseLabel })).nullish(),
});

const Facets = z.object({
  symlinks: z.object({ identifiers: z.array(Id.extend({ type: LooseLabel })).nullish() }).nullish(),
  ownership: Ownership,
  documentation: z.object({ description: Prose }).nullish(),
  lifecycleStateChange: z.object({ lifecycleStateChange: LooseLabel }).nullish(),
  outputStatistics: RowCount,
  dataQualityMetrics: RowCount,
  dataQualityAssertions: z.object({ assertions: z.array(Assertion).max(LIMITS.checksPerRun).nullish() }).nullish(),
  columnLineage: z
    .object({
      fields: z.record(Label, z.object({ inputFields: z.array(InputField).nullish() })).nullish(),
      dataset: z.array(InputField).nullish(),
    })
    .nullish(),
  dbt_exposures: z
    .object({ exposures: z.array(z.object({ name: Label, unique_id: LooseLabel, type: LooseLabel })).nullish() })
    .nullish(),
});

const Dataset = Id.extend({ facets: Facets.nullish(), inputFacets: Facets.nullish(), outputFacets: Facets.nullish() });

const Ancestor = z.object({
  run: z.object({ runId: LooseLabel }).nullish(),
  job: z.object({ name: LooseLabel }).nullish(),
});
const Parent = Ancestor.extend({ root: Ancestor.nullish() }).nullish();

export const LineageEvent = z.object({
  eventTime: eventTime("utc"),
  eventType: z.string().toUpperCase().pipe(z.enum(EVENT_TYPES)).nullish(),
  producer: LooseLabel,
  run: z
    .object({
      runId: Label,
      facets: z
        .object({
          parent: Parent,
          parentRun: Parent,
          errorMessage: z.object({ message: z.string().nullish(), stackTrace: z.string().nullish() }).nullish(),
          test: z.object({ tests: z.array(Test).max(LIMITS.checksPerRun).nullish() }).nullish(),
        })
        .nullish(),
    })
    .nullish(),
  job: z
    .object({
      name: Label,
      facets: z.object({ ownership: Ownership, jobType: z.object({ integration: LooseLabel }).nullish() }).nullish(),
    })
    .nullish(),
  inputs: z.array(Dataset).nullish(),
  outputs: z.array(Dataset).nullish(),
  dataset: Dataset.nullish(),
});

export type LineageEvent = z.output<typeof LineageEvent>;
export type Dataset = z.output<typeof Dataset>;
export type Facets = z.output<typeof Facets>;
export type Comparison = z.output<typeof Comparison>;
export type Assertion = z.output<typeof Assertion>;
export type Test = z.output<typeof Test>;
