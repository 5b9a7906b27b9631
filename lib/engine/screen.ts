import type { Rule } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { columnIn, noSuchColumn, type Shape } from "./duckdb/read/table";
import { columnsNamedBy } from "./plan";
import type { Finding } from "./verdicts";

/** A column that has vanished is a result of the rules that name it. */
export function screenColumns(table: Shape, rule: Rule, contract: Contract): Finding | undefined {
  const absent = columnsNamedBy(rule).find((name) => !columnIn(table, name));
  if (!absent) return undefined;
  const letsNullPass = rule.test === "type" || (rule.test === "values" && !rule.required);
  const isLetGo = table.schema.missing.includes(absent) && letsNullPass && contract.schema.missing !== "fail";
  return { status: isLetGo ? "skipped" : "error", message: noSuchColumn(table, absent) };
}
