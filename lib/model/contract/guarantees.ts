// What a rule promises, whatever it is named and wherever the contract writes it.

import { formatDuration, formatList, formatRate } from "@/lib/model/format";
import { type Bounds, describeBounds, isBounded, isWithin, staysWithin } from "./bounds";
import type { Rule, RuleOf } from "./rules";
import type { Failures } from "./schema";
import { labelOf } from "./source";

const SQL_KEYS = new Set(["condition", "where", "query", "measure"]);
const SQL_TOKEN = /--.*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"(?:[^"]|"")*"|[\p{L}\p{N}_.]+|[^\s;]/gu;

/** SQL without its spacing, comments and letter case, outside quotes. */
function sqlTokens(sql: string): string[] {
  return (sql.match(SQL_TOKEN) ?? [])
    .filter((token) => !/^(--|\/\*)/.test(token))
    .map((token) => (/^['"]/.test(token) ? token : token.toLowerCase()));
}

function withoutLayout(key: string, value: unknown): unknown {
  if (typeof value === "string") return SQL_KEYS.has(key) ? sqlTokens(value) : value.trim();
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  const holdsSql = key === "measures" || key === "by";
  return Object.fromEntries(holdsSql ? entries.map(([name, sql]) => [name, sqlTokens(String(sql))]) : entries);
}

/** Equal but for layout. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a, withoutLayout) === JSON.stringify(b, withoutLayout);
}

/** The two judge rows alike, whatever their names and actions. */
export function isEquivalent(a: Rule, b: Rule): boolean {
  return implies([a], b) && implies([b], a);
}

/** Only rules on the same subject can imply one another. */
export function subjectOf(rule: Rule): string {
  const { test, column, ...rest } = rule;
  const sql = Object.entries(rest).filter(([key]) => key !== "where" && SQL_KEYS.has(key));
  return JSON.stringify([test, test === "values" && column, Object.fromEntries(sql)], withoutLayout);
}

/** How many rows may break a rule. */
function failuresOf({ tolerate, failures }: Pick<Rule, "tolerate" | "failures">): Failures {
  if (failures) return failures;
  if (!tolerate || "amount" in tolerate) return { unit: "rows", max: tolerate?.amount ?? "0" };
  return { unit: "percent", max: String(Number((tolerate.share * 100).toPrecision(15))) };
}

function toleratesNoMore(next: Failures, old: Failures): boolean {
  const isNone = staysWithin([next], { max: 0 });
  return isNone ? isWithin(0, old) : next.unit === old.unit && staysWithin([next], old);
}

function isSubset(some: string[], all: string[]): boolean {
  const members = new Set(all);
  return some.every((each) => members.has(each));
}

function valuesKept(next: RuleOf<"values">[], old: RuleOf<"values">): boolean {
  const lengths = ({ minLength, maxLength }: RuleOf<"values">): Bounds => ({ min: minLength, max: maxLength });
  return (
    (!old.required || next.some(({ required }) => required)) &&
    (!old.allowed || next.some(({ allowed }) => allowed && isSubset(allowed, old.allowed ?? []))) &&
    isSubset(
      old.forbidden ?? [],
      next.flatMap(({ forbidden = [] }) => forbidden),
    ) &&
    (!old.multipleOf || next.some(({ multipleOf }) => Number(multipleOf) % Number(old.multipleOf) === 0)) &&
    (old.pattern === undefined || next.some(({ pattern }) => pattern === old.pattern)) &&
    staysWithin(next, old) &&
    staysWithin(next.map(lengths), lengths(old))
  );
}

/** Whether data that passes all of `rules` is sure to pass `old`. SQL that differs is taken to mean something else. */
export function implies(rules: Rule[], old: Rule): boolean {
  const like = <Old extends Rule>(rule: Old, ...equal: (keyof Old)[]): Old[] =>
    rules.filter(
      (next): next is Old =>
        next.test === rule.test &&
        equal.every((key) => isSame({ [key]: (next as Old)[key] }, { [key]: rule[key] })) &&
        (next.where === rule.where ||
          isSame({ where: next.where }, { where: rule.where }) ||
          (!next.where && rule.test !== "measure")) &&
        toleratesNoMore(failuresOf(next), failuresOf(rule)),
    );
  switch (old.test) {
    case "wellFormed":
      return true;
    case "schema":
      return like(old, "fault").length > 0;
    case "type":
      return like(old, "column").length > 0;
    case "values":
      return valuesKept(like(old, "column"), old);
    case "condition":
      return like(old, "condition").length > 0;
    case "unique":
      return like(old).some(({ columns }) => isSubset(columns, old.columns));
    case "references":
      return like(old, "columns", "source", "theirColumns").length > 0;
    case "query":
      return like(old, "query").length > 0;
    case "measure":
      return staysWithin(like(old, "measure"), old);
    case "rowCount":
      return staysWithin(like(old), old);
    case "freshness":
      return like(old, "column").some(({ within }) => within <= old.within);
    case "dropRate":
      return like(old).some(({ max }) => max <= old.max);
    case "reconcile": {
      const { measures, by, where, against } = old.reconciliation;
      return like(old).some(
        ({ reconciliation: next }) =>
          toleratesNoMore(failuresOf(next), failuresOf(old.reconciliation)) &&
          isSame(next, { ...next, measures, by, where, against }),
      );
    }
  }
}

function describeValues(rule: RuleOf<"values">): string {
  const { required, allowed, forbidden, multipleOf, pattern, minLength, maxLength } = rule;
  const parts = [
    required && "is required",
    allowed && `is one of ${formatList(allowed, 10)}`,
    forbidden && `is none of ${formatList(forbidden, 10)}`,
    isBounded(rule) && `is ${describeBounds(rule)}`,
    multipleOf && `is a multiple of ${multipleOf}`,
    pattern !== undefined && `matches ${pattern}`,
    (minLength ?? maxLength) !== undefined && `has ${describeBounds({ min: minLength, max: maxLength })} characters`,
  ];
  return `${rule.column} ${parts.filter(Boolean).join(" and ")}`;
}

function describeTest(rule: Rule): string {
  switch (rule.test) {
    case "wellFormed":
      return "every line can be read";
    case "schema":
      return `no column is ${rule.fault}`;
    case "type":
      return `${rule.column} fits its type`;
    case "values":
      return describeValues(rule);
    case "condition":
      return rule.condition;
    case "unique":
      return `${rule.columns.join(" with ")} is unique`;
    case "references":
      return `${rule.columns.join(" with ")} is found in ${rule.theirColumns.join(" with ")} of ${labelOf(rule.source)}`;
    case "query":
      return `no rows from ${rule.query}`;
    case "measure":
      return `${rule.measure} is ${describeBounds(rule)}`;
    case "rowCount":
      return `the row count is ${describeBounds(rule)}`;
    case "freshness":
      return `the newest ${rule.column} is at most ${formatDuration(rule.within)} old`;
    case "dropRate":
      return `at most ${formatRate(rule.max)} of rows are removed`;
    case "reconcile":
      return `${Object.values(rule.reconciliation.measures).join(" and ")} agrees with ${labelOf(rule.reconciliation.against)}`;
  }
}

export function describeGuarantee(rule: Rule): string {
  const tolerate = rule.test === "reconcile" ? rule.reconciliation.tolerate : rule.tolerate;
  const slack = tolerate ? `, tolerating ${"share" in tolerate ? formatRate(tolerate.share) : tolerate.amount}` : "";
  const failing = rule.failures ? `, with ${describeBounds(rule.failures)} ${rule.failures.unit} failing` : "";
  return `${describeTest(rule)}${rule.where ? ` where ${rule.where}` : ""}${slack}${failing}`
    .replaceAll("\n)", ")")
    .replace(/\s+/g, " ");
}
