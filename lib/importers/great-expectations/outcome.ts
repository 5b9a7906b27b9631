// Only counts are kept of a result. Its lists, its details and most observed values quote rows.
import { isObject } from "@/lib/importers/documents";
import { errorClassOf, sentenceWithClass } from "@/lib/importers/foreign-text";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import type { CheckResult } from "@/lib/model/report";
import { Counts, type Expectation } from "./schema";

type Outcome = Pick<CheckResult, "action" | "status" | "passed" | "failed" | "message">;

const COUNTED_UNITS: [RegExp, string][] = [
  [/^expect_table_row_count_to_(be_between|equal)$/, "row"],
  [/^expect_table_column_count_/, "column"],
  [/^expect_column_unique_value_count_/, "distinct value"],
];

/** Flat, or under the id of each metric that failed. */
function exceptionOf({ exception_info: info }: Expectation): { class?: string } | undefined {
  const raised = [info, ...Object.values(info ?? {})].filter(isObject).find((each) => each.raised_exception === true);
  if (!raised) return undefined;
  // The first line after the frames names the first cause. Later ones may be lines of a quoted value.
  const cause = /\n(?! )(.*)/.exec(String(raised.exception_traceback))?.[1];
  return { class: errorClassOf([cause, String(raised.exception_message)]) };
}

function describeBounds({ min_value: least, max_value: most, value }: Record<string, unknown>): string {
  const bounds = Object.entries({ exactly: value, "at least": least, "at most": most }).flatMap(([word, bound]) =>
    typeof bound === "number" ? `${word} ${formatCount(bound)}` : [],
  );
  return bounds.length > 0 ? `; expected ${bounds.join(" and ")}` : "";
}

function measure({ success, expectation_config: { type, kwargs }, result }: Expectation): Partial<Outcome> {
  const counts = Counts.parse(result ?? {});
  const { element_count: rows, unexpected_count: failed, observed_value: observed } = counts;
  if (rows !== undefined && failed !== undefined) {
    // Nulls neither pass nor fail, unless the rule is about them.
    const judged = rows - (/_be_null$/.test(type) ? 0 : (counts.missing_count ?? 0));
    const { mostly } = kwargs;
    const isTolerant = typeof mostly === "number" && mostly < 1 && failed > 0 && judged >= failed;
    const message = isTolerant
      ? `${formatRate((judged - failed) / judged)} of rows meet it, and ${formatRate(mostly)} must.`
      : undefined;
    return { passed: Math.max(0, judged - failed), failed, message };
  }
  if (type === "unexpected_rows_expectation") return { failed: observed };
  if (success) return {};
  if (failed) return { message: `Found ${counted(failed, "unexpected value")}.` };
  const unit = COUNTED_UNITS.find(([pattern]) => pattern.test(type))?.[1];
  return unit && observed !== undefined
    ? { message: `Found ${counted(observed, unit)}${describeBounds(kwargs)}.` }
    : {};
}

export function hasMeasures({ result }: Expectation): boolean {
  return Object.keys(result ?? {}).length > 0;
}

/** `othersMeasured` tells a crash in `describe()`, which leaves exceptions out, from the format BOOLEAN_ONLY. */
export function outcomeOf(expectation: Expectation, othersMeasured: boolean): Outcome {
  const { success, expectation_config: config, exception_info: info } = expectation;
  const action = /^(warning|info)$/i.test(config.severity ?? "") ? "warn" : "fail";
  const exception = exceptionOf(expectation);
  const asksNoMeasures = JSON.stringify(config.kwargs.result_format ?? "").includes("BOOLEAN_ONLY");
  const isSilentCrash = !success && !info && othersMeasured && !asksNoMeasures && !hasMeasures(expectation);
  if (exception || isSilentCrash || success === null) {
    const message = sentenceWithClass("Great Expectations could not evaluate this", exception?.class);
    return { action, status: "error", message };
  }
  return { action, status: success ? "pass" : action, ...measure(expectation) };
}

/** The batch's size, from an expectation that saw all of it. */
export function rowsSeen(expectations: Expectation[]): number | undefined {
  const sizes = expectations.flatMap(({ expectation_config: { type, kwargs }, result }) => {
    // Those on several columns leave out the rows that `ignore_row_if` names.
    if (kwargs.row_condition || kwargs.column_list || kwargs.column_A) return [];
    const { element_count: rows, observed_value: observed } = Counts.parse(result ?? {});
    return (/^expect_table_row_count_to_(be_between|equal)$/.test(type) ? observed : rows) ?? [];
  });
  return sizes.length > 0 ? sizes.reduce((a, b) => Math.max(a, b)) : undefined;
}
