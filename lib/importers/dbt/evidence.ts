// A result does not name its target, but the table that it built, or those that its SQL reads, give the target away.
import type { NodeLookup } from "./lookups";

export interface NodeReference {
  id: string;
  /** The relation that a model's result says it built. */
  relation?: string;
  /** A test's compiled SQL. */
  sql?: string;
}

export function withoutQuoting(sql: string): string {
  return sql.replace(/["`[\]]/g, "").toLowerCase();
}

/** Whether `name` is there, and not just a part of a longer one. */
function mentions(sql: string, name: string): boolean {
  for (let at = sql.indexOf(name); at >= 0; at = sql.indexOf(name, at + 1)) {
    const continuesBefore = !name.startsWith(".") && /[\w.-]/.test(sql[at - 1] ?? "");
    if (!continuesBefore && !/\w/.test(sql[at + name.length] ?? "")) return true;
  }
  return false;
}

export function builtAnother({ relation }: NodeReference, node: NodeLookup): boolean {
  return relation !== undefined && node.relation !== undefined && relation !== node.relation;
}

/** Whether a result is about the tables that a manifest has for its node. */
export function evidenceOf(result: NodeReference, node: NodeLookup): "for" | "against" | "none" {
  if (result.relation && node.relation) return builtAnother(result, node) ? "against" : "for";
  if (!result.sql || !node.reads?.length) return "none";
  const sql = withoutQuoting(result.sql);
  const unnamed = node.reads.filter((table) => !mentions(sql, table));
  if (unnamed.length === 0) return "for";
  // A test that is all macro names no table. One of another target names the same table in another schema.
  return unnamed.some((table) => mentions(sql, `.${table.split(".").at(-1)}`)) ? "against" : "none";
}
