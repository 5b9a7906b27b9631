// ODCS quality rules as expectations.
import type * as z from "zod";
import { type Bounds, isWithin, staysWithin } from "@/lib/model/contract/bounds";
import { Expectation } from "@/lib/model/contract/schema";
import { PLAIN_NUMBER } from "@/lib/model/contract/values";
import { patternOf } from "./columns";
import type { Entry } from "./entry";
import { columnNamed, KEYS } from "./names";
import { measureOf, type Scope } from "./query";

export type ExpectationInput = z.input<typeof Expectation>;
type Test = Omit<ExpectationInput, "name">;

const OPERATORS: Record<string, (a: string, b: string) => Bounds> = {
  mustBe: (value) => ({ min: value, max: value }),
  mustNotBe: (value) => ({ min: value, max: value, outside: true }),
  mustBeGreaterThan: (above) => ({ above }),
  mustBeGreaterOrEqualTo: (min) => ({ min }),
  mustBeLessThan: (below) => ({ below }),
  mustBeLessOrEqualTo: (max) => ({ max }),
  // The standard defines "between" by the two strict comparisons.
  mustBeBetween: (above, below) => ({ above, below }),
  mustNotBeBetween: (above, below) => ({ above, below, outside: true }),
};
const METRICS_OF_3_0 = new Map([
  ["nullCheck", "nullValues"],
  ["duplicateCount", "duplicateValues"],
  ["validValues", "invalidValues"],
  ["countCheck", "rowCount"],
]);
const KINDS = new Map<string, ExpectationInput["kind"]>([
  ["accuracy", "accuracy"],
  ["completeness", "completeness"],
  ["conformity", "validity"],
  ["consistency", "consistency"],
  ["coverage", "completeness"],
  ["timeliness", "freshness"],
  ["uniqueness", "uniqueness"],
]);
const ONLY_WARNS = /^(warn(ing)?|info(rmation(al)?)?|notice|low|minor)$/;

function boundsOf(rule: Entry, operator: string): Bounds[] {
  const values = rule.get(operator).texts();
  const wanted = operator.endsWith("Between") ? 2 : 1;
  if (values.length !== wanted || !values.every((value) => PLAIN_NUMBER.test(value)))
    return rule.get(operator).skip(`${operator} needs ${wanted === 1 ? "a number" : "two numbers"}`) ?? [];
  const [low = "", high = ""] = values.toSorted((a, b) => Number(a) - Number(b));
  return [OPERATORS[operator]?.(low, high) ?? {}];
}

function libraryTest(rule: Entry, metric: string, { table, column }: Scope): Test | undefined {
  const given = rule.get("arguments");
  const argumentNames: Record<string, string[]> = {
    missingValues: ["missingValues"],
    invalidValues: ["validValues", "pattern"],
    duplicateValues: ["properties"],
  };
  given.skipUnknownKeys(Object.hasOwn(argumentNames, metric) ? (argumentNames[metric] ?? []) : []);
  if (metric === "rowCount") return { measure: "count(*)", kind: "completeness" };
  if (metric === "duplicateValues") {
    const named = given
      .get("properties")
      .texts()
      .map((name) => columnNamed(table, name));
    const unique = named.length > 0 ? named : column;
    return unique ? { unique } : rule.skip("duplicateValues needs arguments.properties");
  }
  if (!/^(null|missing|invalid)Values$/.test(metric))
    return rule.skip(`"${metric}" is not one of the standard's metrics`);
  if (!column) return rule.skip(`${metric} belongs under a property`);
  if (metric === "nullValues") return { column, required: true };
  if (metric === "missingValues") {
    const markers = given.get("missingValues").isSet ? given.get("missingValues").texts() : [""];
    return { column, required: true, forbidden: markers.length > 0 ? markers : undefined };
  }
  const allowed = [...given.get("validValues").texts(), ...rule.get("validValues").texts()];
  const pattern = patternOf(given.get("pattern"));
  if (allowed.length > 0 || pattern) return { column, allowed: allowed.length > 0 ? allowed : undefined, pattern };
  return given.get("pattern").isSet ? undefined : rule.skip(`${metric} needs validValues or a pattern`);
}

function withBounds(test: Test, bounds: Bounds, unit: "rows" | "percent"): Test {
  if (test.measure) return { ...test, ...bounds };
  const allowsNone = isWithin(0, bounds) && staysWithin([bounds], unit === "rows" ? { below: 1 } : { max: 0 });
  return allowsNone ? test : { ...test, failures: { ...bounds, unit } };
}

/** One expectation for each of the rule's operators. Their names may repeat. */
export function expectationsOf(rule: Entry, scope: Scope): ExpectationInput[] {
  const stated = rule.get("metric").text() ?? rule.get("rule").text();
  const type = rule.get("type").word() || (stated ? "library" : rule.get("query").isSet ? "sql" : "text");
  const name = rule.get("name").prose() ?? rule.get("id").prose();
  const description = rule.get("description").prose();
  if (type !== "library" && type !== "sql") {
    const engine = rule.get("engine").text();
    const about = (name ?? description)?.replace(/\s+/g, " ").slice(0, 100);
    return rule.skip(`a ${type} rule${engine ? ` for ${engine}` : ""} cannot be run${about ? `: ${about}` : ""}`) ?? [];
  }
  rule.skipUnknownKeys([...KEYS.rule, ...Object.keys(OPERATORS)]);
  const metric = type === "sql" ? "sql" : (METRICS_OF_3_0.get(stated ?? "") ?? stated ?? "");
  const measure = type === "sql" && measureOf(rule.get("query"), scope);
  const test = type === "sql" ? measure && { measure } : libraryTest(rule, metric, scope);
  if (!test) return [];

  const word = rule.get("unit").word();
  const unit = /^(percent(age)?|%)$/.test(word) ? "percent" : "rows";
  // A query's number is compared as it is, whatever its unit.
  if (type === "library" && (unit === "percent" ? test.measure : !/^(rows?)?$/.test(word)))
    return rule.get("unit").skip(`${stated} cannot be measured in ${word}`) ?? [];
  const operators = Object.keys(OPERATORS).filter((operator) => rule.get(operator).isSet);
  if (operators.length === 0 && test.measure)
    return rule.skip(`${stated ?? "a SQL rule"} has no operator, such as mustBe`) ?? [];
  const bounds = operators.length === 0 ? [{ max: "0" }] : operators.flatMap((operator) => boundsOf(rule, operator));
  return bounds.flatMap((each) => {
    const expectation: ExpectationInput = {
      ...withBounds(test, each, unit),
      name:
        name ?? [scope.column ?? "table", metric.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)].join("_"),
      kind: KINDS.get(rule.get("dimension").word()) ?? test.kind,
      action: ONLY_WARNS.test(rule.get("severity").word()) ? "warn" : "fail",
      description,
    };
    return rule.accept(Expectation, expectation) ?? [];
  });
}
