import * as z from "zod";
import { embedded } from "@/lib/importers/databricks/rows";
import { LooseLabel } from "@/lib/importers/foreign-text";
import { Count, eventTime, Label } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";

const Flag = z
  .unknown()
  .transform((value) => value === true || value === "true")
  .optional();

const Name = z.union([Label, z.object({ name: Label }).transform(({ name }) => name)], "must be a name");

const Origin = z.object({
  pipeline_id: LooseLabel,
  pipeline_name: LooseLabel,
  update_id: LooseLabel,
  flow_name: Label.or(z.literal("")).nullish(),
  dataset_name: LooseLabel,
  catalog: LooseLabel,
  catalog_name: LooseLabel,
  schema: LooseLabel,
  schema_name: LooseLabel,
});

const Expectation = z.object({
  name: Label,
  dataset: LooseLabel,
  passed_records: Count.nullish(),
  failed_records: Count.nullish(),
});

const Details = z.object({
  create_update: z.object({ validate_only: Flag, config: z.object({ continuous: Flag }).nullish() }).nullish(),
  update_progress: z.object({ state: Label.nullish() }).nullish(),
  flow_definition: z
    .object({
      output_dataset: Name.nullish(),
      output_sink: Name.nullish(),
      input_datasets: z.array(Name).nullish(),
      flow_type: LooseLabel,
    })
    .nullish(),
  dataset_definition: z
    .object({
      // Its shape is not documented, so one that does not fit only costs the rules' actions.
      expectations: z
        .array(z.object({ name: Label, action: LooseLabel }))
        .nullish()
        .catch(undefined),
    })
    .nullish(),
  flow_progress: z
    .object({
      status: Label.nullish(),
      metrics: z.object({ num_output_rows: Count.nullish(), num_upserted_rows: Count.nullish() }).nullish(),
      data_quality: z
        .object({
          dropped_records: Count.nullish(),
          expectations: embedded(z.array(Expectation).max(LIMITS.checksPerRun)),
        })
        .nullish(),
    })
    .nullish(),
});

const EventError = z.object({
  exceptions: z.array(z.object({ class_name: z.string().nullish(), message: z.string().nullish() })).nullish(),
});

export const LogEvent = z.object({
  id: Label,
  timestamp: eventTime("utc"),
  pipeline_id: LooseLabel,
  update_id: LooseLabel,
  origin: embedded(Origin),
  details: embedded(Details),
  error: embedded(EventError),
});

export type LogEvent = z.output<typeof LogEvent>;
