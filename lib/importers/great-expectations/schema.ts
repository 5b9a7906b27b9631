import * as z from "zod";
import { isObject } from "@/lib/importers/documents";
import { LooseCount, LooseLabel, Prose } from "@/lib/importers/foreign-text";
import { eventTime, Label } from "@/lib/model/fields";

/** Also in the compact form, 20270102T090902.298448Z. */
const Time = z
  .string()
  .overwrite((text) => text.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/, "$1-$2-$3T$4:$5:$6"))
  .pipe(eventTime("utc"))
  .nullish();

const Members = z.record(z.string(), z.unknown());

/** 0.18 says `expectation_type`, and `describe()` lays the configuration out beside the result. */
function inCurrentShape(value: unknown): unknown {
  if (!isObject(value)) return value;
  const config = isObject(value.expectation_config) ? value.expectation_config : value;
  return { ...value, expectation_config: { ...config, type: config.type ?? config.expectation_type } };
}

export const Expectation = z.preprocess(
  inCurrentShape,
  z.object({
    success: z.boolean().nullable(),
    expectation_config: z.object({
      type: Label,
      kwargs: Members.default({}),
      severity: LooseLabel,
      description: Prose,
    }),
    result: Members.nullish(),
    exception_info: Members.nullish(),
  }),
);
export type Expectation = z.output<typeof Expectation>;

export const Counts = z.compile(
  z.object({
    element_count: LooseCount,
    missing_count: LooseCount,
    unexpected_count: LooseCount,
    observed_value: LooseCount,
  }),
);

export const Validation = z.object({
  success: z.boolean().nullish(),
  results: z.array(Expectation),
  suite_name: LooseLabel,
  statistics: z.object({ successful_expectations: LooseCount }).nullish(),
  meta: z
    .object({
      expectation_suite_name: LooseLabel,
      run_id: z.union([z.object({ run_time: Time }), z.string().transform(() => undefined)]).nullish(),
      validation_time: Time,
      run_time: Time,
      batch_markers: z.object({ ge_load_time: Time, pandas_data_fingerprint: LooseLabel }).nullish(),
      batch_spec: z
        .object({
          table_name: LooseLabel,
          schema_name: LooseLabel,
          query: z.unknown().optional(),
          sampling_method: LooseLabel,
        })
        .nullish(),
      active_batch_definition: z
        .object({ datasource_name: LooseLabel, data_asset_name: LooseLabel, batch_identifiers: Members.nullish() })
        .nullish(),
    })
    .nullish(),
});
export type Validation = z.output<typeof Validation>;
