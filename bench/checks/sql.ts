// The checks as SQL tuned for these very tables. Bare DuckDB runs it, and the peers on DuckDB route their rows with it.
import { join } from "node:path";
import { quoteText, textList } from "@/lib/engine/sql";
import type { Case } from "./cases";
import { type Check, type Column, KEY } from "./tables";

function breaks(check: Check): string {
  const { column } = check;
  switch (check.test) {
    case "required":
      return `${column} IS NULL`;
    case "unique":
      return "rowid IN (FROM surplus)";
    case "allowed":
      return `${column} NOT IN (${textList(check.allowed)})`;
    case "range":
      return `${column} NOT BETWEEN ${check.min} AND ${check.max}`;
    case "length":
      return `length(${column}) NOT BETWEEN ${check.min} AND ${check.max}`;
    case "pattern":
      return `NOT regexp_matches(${column}, ${quoteText(check.pattern)})`;
    case "notBefore":
      return `${column} < ${check.other}`;
  }
}

/** The file as a view, and as a table that is loaded once. Both are called `data`. */
export function openSql({ format, work }: Case, file: string, columns: Column[]): Record<"view" | "table", string> {
  const types = columns.map(({ name, type }) => `${name}: '${type}'`).join(", ");
  const scan =
    format === "csv"
      ? `read_csv(${quoteText(file)}, auto_detect = false, header = true, columns = {${types}})`
      : `read_parquet(${quoteText(file)})`;
  const rowid = work === "write" && format === "parquet" ? ", file_row_number AS rowid" : "";
  // That optimizer makes a join of each list of allowed values, which is slow on the wide table.
  const create = "SET disabled_optimizers = 'in_clause'; CREATE";
  return {
    view: `${create} VIEW data AS SELECT *${rowid} FROM ${scan}`,
    table: `${create} TABLE data AS FROM ${scan}`,
  };
}

/** One scan. It knows the range of the serial keys, and trusts a 64-bit hash of the text ones, as Sluice may not. */
export function countSql({ key, rows }: Case, checks: Check[]): string {
  const distinct = {
    integer: `bit_count(bitstring_agg(${KEY}, 1, ${rows}))`,
    sparse: `count(DISTINCT ${KEY})`,
    text: `count(DISTINCT CASE WHEN ${KEY} IS NOT NULL THEN hash(${KEY}) END)`,
  }[key];
  const counts = checks.map((check) => {
    const count = check.test === "unique" ? `count(${KEY}) - ${distinct}` : `count_if(${breaks(check)})`;
    return `${count} AS ${check.name}`;
  });
  return `SELECT count(*) AS row_count, ${counts.join(", ")} FROM data`;
}

/** Writes both outputs. The first row of a key stays, and a quarantined row carries its reasons. */
export function routeSql({ key }: Case, columns: Column[], checks: Check[], out: string): string {
  const [bucket, distinct] =
    key === "integer"
      ? [`${KEY} >> 6`, `bit_count(bit_or(1::UBIGINT << (${KEY} & 63)::UBIGINT))`]
      : [`hash(${KEY})`, 1];
  const names = columns.map(({ name }) => name).join(", ");
  const reasons = checks.map((check) => `CASE WHEN ${breaks(check)} THEN '${check.name}' END`);
  return `
    CREATE TABLE surplus AS SELECT rowid AS position FROM data
      WHERE ${bucket} IN (SELECT ${bucket} FROM data WHERE ${KEY} IS NOT NULL GROUP BY 1 HAVING count(*) > ${distinct})
      QUALIFY row_number() OVER (PARTITION BY ${KEY} ORDER BY rowid) > 1;
    CREATE TABLE quarantined AS
      SELECT rowid AS position, ${names}, list_filter([${reasons.join(", ")}], lambda name: name IS NOT NULL) AS reasons
      FROM data WHERE ${checks.map(breaks).join(" OR ")};
    COPY quarantined TO ${quoteText(join(out, "quarantined.parquet"))};
    COPY (SELECT ${names} FROM data WHERE rowid NOT IN (SELECT position FROM quarantined))
      TO ${quoteText(join(out, "accepted.parquet"))}`;
}

/** After `routeSql`, the counts need no scan of their own. */
export function countRoutedSql(checks: Check[]): string {
  const counts = checks.map(({ name }) => `count_if(reason = '${name}') AS ${name}`);
  return `SELECT (SELECT count(*) FROM data) AS row_count, ${counts.join(", ")}
    FROM (SELECT unnest(reasons) AS reason FROM quarantined)`;
}
