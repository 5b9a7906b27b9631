// Rules to SQL. Nothing here needs a connection, and what differs between engines is in the Dialect.
import { type Bounds, COMPARISONS, isBounded, limitsOf } from "@/lib/model/contract/bounds";
import { columnsOf, type Rule, type RuleOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { PLAIN_NUMBER } from "@/lib/model/contract/values";
import { allOf, anyOf, enclose } from "./sql";

export interface Dialect {
  quoteName(name: string): string;
  quoteText(text: string): string;
  asText(value: string): string;
  /** Whether the whole text matches a regular expression. */
  matches(text: string, pattern: string): string;
  isNaN(value: string): string;
  /** NULL where the text is not a number. */
  asNumber(text: string): string;
  decimalsHoldNaN?: boolean;
  /** Where the engine has a quicker way than counting every text's characters. */
  isLonger?(text: string, characters: number): string;
  isNotTrue(condition: string): string;
  number(digits: string): string;
  /** A value to compare a column with. */
  literal(text: string, column: PlannedColumn): string;
}

/** What planning needs to know of a column. */
export interface PlannedColumn {
  family: "text" | "integer" | "decimal" | "float" | "boolean" | "date" | "timestamp" | "other";
  storage?: string;
  /** How SQL names it, where that is not as the contract does. */
  sql?: string;
  /** TRUE where the source held a value that did not fit the type. The column is NULL there. */
  mistyped?: string;
}

function areNumbers({ family }: PlannedColumn, value: string): boolean {
  return (family === "integer" || family === "decimal" || family === "float") && PLAIN_NUMBER.test(value);
}

/** Cast to an exact column's type, 0.5 would round before being compared. A real is compared as a real. */
export function literalFor(column: PlannedColumn, value: string, dialect: Dialect): string {
  return areNumbers(column, value) && !(column.family === "float" && column.storage)
    ? dialect.number(value)
    : dialect.literal(value, column);
}

/** TRUE where a value is within bounds, whose limits `literal` writes as SQL. */
export function withinBounds(value: string, bounds: Bounds, literal: (limit: string) => string = String): string {
  const range = allOf(limitsOf(bounds).map(([name, limit]) => `${value} ${COMPARISONS[name]} ${literal(limit)}`));
  return bounds.outside ? `NOT (${range})` : `(${range})`;
}

function hasNumericBounds(bounds: Bounds): boolean {
  return limitsOf(bounds).every(([, limit]) => PLAIN_NUMBER.test(limit));
}

/** Text is compared with a number as a number, since '10' < '9'. Text that is no number is in no range, like NaN. */
function breaksRange(rule: RuleOf<"values">, column: PlannedColumn, dialect: Dialect): string {
  const stored = column.sql ?? dialect.quoteName(rule.column);
  const converts = column.family === "text" && hasNumericBounds(rule);
  const value = converts ? dialect.asNumber(stored) : column.family === "text" ? dialect.asText(stored) : stored;
  const compared: PlannedColumn = converts ? { family: "float" } : column;
  const mayBeNaN = compared.family === "float" || (compared.family === "decimal" && dialect.decimalsHoldNaN);
  // No engine takes NaN for less than a number.
  const isCapped = PLAIN_NUMBER.test(rule.max ?? rule.below ?? "");
  return anyOf([
    `NOT ${withinBounds(value, rule, (limit) => literalFor(compared, limit, dialect))}`,
    mayBeNaN && !isCapped && dialect.isNaN(value),
    converts && `(${value} IS NULL AND ${stored} IS NOT NULL)`,
  ]);
}

/** Every shorthand but `required` lets NULL pass. */
function breaksShorthands(rule: RuleOf<"values">, column: PlannedColumn, dialect: Dialect): string {
  const { required, allowed, forbidden = [], multipleOf, pattern, minLength, maxLength } = rule;
  const { quoteText } = dialect;
  const value = column.sql ?? dialect.quoteName(rule.column);
  const text = dialect.asText(value);
  const isText = column.family === "text";
  const choices = allowed?.map((each) => literalFor(column, each, dialect)).join(", ");
  return anyOf([
    required && `(${allOf([`${value} IS NULL`, column.mistyped && `NOT (${column.mistyped})`])})`,
    allowed && `${isText ? text : value} NOT IN (${choices})`,
    // As text unless both are numbers, since a marker such as N/A need not fit the column's type.
    ...forbidden.map((each) =>
      areNumbers(column, each) ? `${value} = ${literalFor(column, each, dialect)}` : `${text} = ${quoteText(each)}`,
    ),
    isBounded(rule) && breaksRange(rule, column, dialect),
    // Through text, so that the double 0.15 is the multiple of 0.05 that it was written as.
    multipleOf && `CAST(${text} AS DECIMAL(38,12)) % CAST(${quoteText(multipleOf)} AS DECIMAL(38,12)) <> 0`,
    pattern !== undefined && `NOT (${dialect.matches(text, pattern)})`,
    minLength !== undefined && `length(${text}) < ${minLength}`,
    maxLength !== undefined && (dialect.isLonger?.(text, maxLength) ?? `length(${text}) > ${maxLength}`),
  ]);
}

/** TRUE for the rows that a rule judges. */
export function scopeOf({ where }: { where?: string }): string {
  return where === undefined ? "true" : enclose(where);
}

/** TRUE for each row that breaks the rule, and FALSE or NULL for the others. */
export function breaksRule(
  rule: RuleOf<"values" | "condition">,
  columnOf: (name: string) => PlannedColumn,
  dialect: Dialect,
): string {
  const broken =
    rule.test === "condition"
      ? dialect.isNotTrue(enclose(rule.condition))
      : breaksShorthands(rule, columnOf(rule.column), dialect);
  // CASE, because an engine may evaluate both sides of an AND, and a row out of scope must not make the rule throw.
  return rule.where === undefined ? broken : `CASE WHEN ${scopeOf(rule)} THEN ${broken} END`;
}

/** The columns that a rule names outside its SQL. */
export function columnsNamedBy(rule: Rule): string[] {
  if ("columns" in rule) return rule.columns;
  return rule.test === "values" || rule.test === "type" || rule.test === "freshness" ? [rule.column] : [];
}

/** The SQL that a contract's author wrote for a rule, to run over its own rows. */
export function authoredSql(rule: Rule): string[] {
  if (rule.test === "reconcile") {
    const { measures, by, where } = rule.reconciliation;
    return [...Object.values(measures), ...Object.values(by), where ?? []].flat();
  }
  const own =
    rule.test === "condition"
      ? rule.condition
      : rule.test === "measure"
        ? rule.measure
        : rule.test === "query"
          ? rule.query
          : [];
  return [own, rule.where ?? []].flat();
}

const TOKEN = /'(?:[^']|'')*'|"((?:[^"]|"")+)"|([\p{L}_][\p{L}\p{N}_]*)|[<>=-]+|::|\S/gu;

function tokensIn(sql: string[]): { text: string; word?: string }[] {
  return Array.from(sql.join("\n;").matchAll(TOKEN), ([text, quoted, bare]) => ({
    text: text.toLowerCase(),
    word: quoted?.replaceAll('""', '"') ?? bare,
  }));
}

/** The names in some SQL, and some words that are not names. */
export function wordsIn(sql: string[]): string[] {
  return tokensIn(sql).flatMap(({ word }) => word ?? []);
}

function hasRange(rule: Rule): rule is RuleOf<"values"> {
  return rule.test === "values" && isBounded(rule);
}

/** The names whose types matter to a rule. */
export function namesComputedWith(rule: Rule): string[] {
  return [...wordsIn(authoredSql(rule)), ...(rule.test === "freshness" || hasRange(rule) ? [rule.column] : [])];
}

/** The names that a rule puts in order just as they are, as in `high > low` or `max(day)`. */
export function namesOrderedBy(rule: Rule): string[] {
  const tokens = tokensIn(authoredSql(rule));
  const isOrdering = (text: string): boolean => /^([<>]=?|between)$/.test(text);
  const inSql = tokens.flatMap(({ word }, index) => {
    const [call = "", before = "", after = ""] = [-2, -1, 1].map((step) => tokens[index + step]?.text);
    const isExtreme = /^(min|max|least|greatest)$/.test(call) && before === "(";
    const isOrdered = isOrdering(after) || ((isOrdering(before) || isExtreme) && !/^(::|[([|])$/.test(after));
    return word && isOrdered ? word : [];
  });
  return hasRange(rule) && !hasNumericBounds(rule) ? [...inSql, rule.column] : inSql;
}

/** Whether what some SQL gives may be shown. Results are read by people who may not see masked columns. */
export interface MayShow {
  key(sql: string, isDay: boolean): boolean;
  aggregate(sql: string): boolean;
}

/**
 * The max of a column is one of its values, and a count is not. A column that the contract leaves out is masked too,
 * but is not known to be personal: its sums and averages are shown, and so are days as keys.
 */
export function mayShowUnder(contract: Contract, present: { name: string }[]): MayShow {
  const listed = columnsOf(contract);
  const namesOne =
    (names: string[]) =>
    (sql: string): boolean =>
      wordsIn([sql]).some((word) => names.some((name) => name.toLowerCase() === word.toLowerCase()));
  const isPersonal = namesOne([...listed].flatMap(([name, { pii }]) => (pii ? name : [])));
  const isUnlisted = namesOne(present.flatMap(({ name }) => (listed.has(name) ? [] : name)));
  const outside = (calls: string, sql: string): string =>
    sql.replace(new RegExp(String.raw`\b(${calls})\s*\(([^()]|\([^()]*\))*\)`, "gi"), "");
  return {
    key: (sql, isDay) => !isPersonal(sql) && (isDay || !isUnlisted(sql)),
    aggregate: (sql) => !isPersonal(outside("count", sql)) && !isUnlisted(outside("count|sum|avg|filter", sql)),
  };
}

/** What a failing-rows query may call its rows. */
export function tableNamesOf({ dataset, source, tableNames = [] }: Contract): string[] {
  const names = [dataset, source?.table ?? "data", ...tableNames].map(
    (name) => name.toLowerCase().split(".").at(-1) ?? name,
  );
  return [...new Set(["data", ...names])];
}
