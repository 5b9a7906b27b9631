import { numberNamesakes } from "@/lib/importers/audits/names";
import { fitName, kindOfTest } from "@/lib/importers/foreign-text";
import { compareText, groupBy } from "@/lib/model/collections";
import { storable } from "@/lib/model/fields";
import { counted } from "@/lib/model/format";
import type { CheckResult } from "@/lib/model/report";
import type { Kind } from "@/lib/model/vocabulary";
import { hasMeasures, outcomeOf } from "./outcome";
import type { Expectation, Validation } from "./schema";

const NOT_OF_THE_RULE = new Set([
  "batch_id",
  "result_format",
  "catch_exceptions",
  "include_config",
  "condition_parser",
]);

const KINDS: [RegExp, Kind][] = [
  [/_(mean|median|stdev|sum|quantile_values|kl_divergence|z_scores)_to_be_/, "accuracy"],
  [/column_pair|multicolumn_sum|match_comparison/, "consistency"],
  [/_to_be_null$/, "validity"],
];

function columnsOf({ expectation_config: { kwargs } }: Expectation): string[] {
  return [kwargs.column, kwargs.column_A, kwargs.column_B, kwargs.column_list]
    .flat()
    .filter((column) => typeof column === "string" || typeof column === "number")
    .map((column) => storable(String(column)))
    .filter(Boolean);
}

/** Thresholds stay out of it: they are tuned, and may be parameters that differ in every run. */
function baseName(expectation: Expectation): string {
  const { type } = expectation.expectation_config;
  const columns = type.startsWith("expect_table_") ? [] : columnsOf(expectation);
  return `${type.replace(/^expect_(?=.)/, "")}${columns.length > 0 ? ` (${columns.join(", ")})` : ""}`;
}

function settingsOf({ expectation_config: { kwargs } }: Expectation): [string, unknown][] {
  return Object.entries(kwargs)
    .filter(([key, value]) => value != null && !NOT_OF_THE_RULE.has(key))
    .sort(([a], [b]) => compareText(a, b));
}

function traitsOf(expectation: Expectation): string[] {
  const { severity, description } = expectation.expectation_config;
  const isMild = severity !== undefined && severity !== "critical";
  return description
    ? [description]
    : [...settingsOf(expectation).map(([key]) => storable(key)), ...(isMild ? [severity] : [])];
}

/** The store sorts an object's keys, and `to_json_dict` does not. */
function canonical(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.entries(value).sort(([a], [b]) => compareText(a, b));
}

/** A suite's name is part of its checks', so that one suite's pass cannot hide another's failure. */
export function checksOf(expectations: Expectation[], suite: string | undefined): CheckResult[] {
  const measured = expectations.some(hasMeasures);
  const defined = [...groupBy(expectations, baseName)].flatMap(([base, same]) => {
    const traits = same.length > 1 ? same.map(traitsOf) : [];
    const uses = groupBy(traits.flat(), String);
    return same.map((expectation, index) => {
      const { type, description } = expectation.expectation_config;
      const own = traits[index]?.filter((trait) => uses.get(trait)?.length !== same.length) ?? [];
      const [column, ...others] = columnsOf(expectation);
      const check: CheckResult = {
        name: `${base}${own.length > 0 ? `: ${own.join(", ")}` : ""}${suite ? ` [${suite}]` : ""}`,
        kind: KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? kindOfTest(type),
        column: column && others.length === 0 ? fitName(column) : undefined,
        description,
        ...outcomeOf(expectation, measured),
      };
      const definition =
        same.length > 1 ? JSON.stringify(settingsOf(expectation), (_key, value) => canonical(value)) : "";
      return { check, definition };
    });
  });
  return numberNamesakes(defined);
}

/** With `only_return_failures`, one check stands for the expectations that passed. */
export function unlistedPasses({ results, statistics }: Validation, suite: string | undefined): CheckResult[] {
  const passes = statistics?.successful_expectations ?? 0;
  if (passes === 0 || results.some(({ success }) => success)) return [];
  const name = fitName(`other expectations${suite ? ` [${suite}]` : ""}`);
  return [{ name, status: "pass", message: `${counted(passes, "expectation")} passed, which the file does not list.` }];
}
