// The SQL that a contract's author wrote, on its way into one of our statements.
import { columnIn } from "@/lib/engine/duckdb/read/table";
import { wordsIn } from "@/lib/engine/plan";
import type { WarehouseDialect } from "@/lib/engine/warehouse/dialects/dialect";
import type { RemoteTable } from "./table";

/** Why a piece could break out of the brackets that it is put in, if it could. */
export function faultInSql(sql: string, { quoted }: WarehouseDialect): string | undefined {
  const bare = sql.replace(quoted, " ").replace(/[;\s]+$/, "");
  if (/['"`]|\/\*|\*\//.test(bare)) return "Its SQL has a quote or a comment that is not closed.";
  if (bare.includes(";")) return "Its SQL must be one expression, or for a query one SELECT.";
  let depth = 0;
  for (const [bracket] of bare.matchAll(/[()]/g)) if (depth >= 0) depth += bracket === "(" ? 1 : -1;
  return depth === 0 ? undefined : "The brackets in its SQL do not pair up.";
}

/**
 * Trino and Spark overflow a sum of 64-bit integers, and each engine rounds an average of decimals in its own way. So
 * the sum or average of a plain column is asked for in the type that it has for a file.
 */
function withWideTotals(sql: string, table: RemoteTable): string {
  const { quoted, types, sumsOverflow } = table.dialect;
  const call = /\b(?<call>sum|avg)\s*\(\s*(?<argument>\w+|"[^"]+"|`[^`]+`)\s*\)/;
  return sql.replace(new RegExp(`${quoted.source}|${call.source}`, "gi"), (whole, ...rest) => {
    const { call, argument = "" } = rest.at(-1) as Record<string, string | undefined>;
    const family = columnIn(table, argument.replace(/["`]/g, ""))?.family;
    if (!call || (family !== "integer" && family !== "decimal")) return whole;
    if (call.toLowerCase() === "avg") return `avg(CAST(${argument} AS ${types.double}))`;
    return family === "integer" && sumsOverflow ? `sum(CAST(${argument} AS decimal(38,0)))` : whole;
  });
}

/** Rewrites each `max` of one argument that may be a float. */
function withNaNGreatest(sql: string, table: RemoteTable): string {
  const { quoted, maxWithNaN } = table.dialect;
  if (!maxWithNaN) return sql;
  const mayBeFloat = (word: string): boolean =>
    /^(double|real|nan)$/i.test(word) || columnIn(table, word)?.family === "float";
  const open: { before: string; isMax: boolean }[] = [];
  let text = "";
  for (const [token] of sql.matchAll(new RegExp(`${quoted.source}|max\\s*\\(|\\w+|[^]`, "gi"))) {
    const call = open.at(-1);
    if (token === "," && call) call.isMax = false;
    if (/^(max\s*)?\($/i.test(token)) {
      open.push({ before: text + token, isMax: token !== "(" });
      text = "";
    } else if (token === ")" && call) {
      open.pop();
      text =
        call.isMax && wordsIn([text]).some(mayBeFloat)
          ? call.before.replace(/max\s*\($/i, "") + maxWithNaN(text.replace(/^\s*(distinct|all)\b/i, ""))
          : `${call.before}${text})`;
    } else text += token;
  }
  return open.map(({ before }) => before).join("") + text;
}

/** An author's aggregates, made to give what they would for a file. */
export function asForFile(sql: string, table: RemoteTable): string {
  return withNaNGreatest(withWideTotals(sql, table), table);
}
