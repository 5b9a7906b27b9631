import { quoteText } from "@/lib/engine/sql";
import type { Session } from "./session";

/** The others read files, run SQL from text or change the database. */
const HARMLESS_TABLE_FUNCTIONS = new Set(["unnest", "range", "generate_series", "json_each", "json_tree"]);

interface Parsed {
  error: boolean;
  error_type?: string;
  error_message?: string;
  statements?: unknown[];
}

function faultIn(json: string, ownTables: string[]): string | undefined {
  const known = new Set(ownTables);
  const tables: string[] = [];
  const calls: string[] = [];
  const parsed: Parsed = JSON.parse(json, (key, node) => {
    if (key === "cte_map") for (const named of node.map) known.add(named.key.toLowerCase());
    if (node?.type === "BASE_TABLE") tables.push(node.qualified_name.path.join("."));
    if (node?.type === "SHOW_REF" && !node.query) tables.push("the catalog");
    if (node?.type === "TABLE_FUNCTION") calls.push(String(node.function?.function_name).toLowerCase());
    return node;
  });
  if (parsed.error && parsed.error_type === "parser")
    return `Its SQL does not parse: ${parsed.error_message?.split("\n")[0]}.`;
  if (parsed.error || parsed.statements?.length !== 1)
    return "Its SQL must be one expression, or for a query one SELECT.";
  const call = calls.find((name) => !HARMLESS_TABLE_FUNCTIONS.has(name));
  if (call) return `It calls ${call}(), but a contract's SQL may only read its own rows.`;
  const table = tables.find((name) => !known.has(name.toLowerCase()));
  return table && `It reads ${table}, but a contract's SQL may only read its own rows, which a query calls data.`;
}

/**
 * Why each SELECT may not run, if it may not. Parsing a piece on its own proves that it cannot break out of the
 * statement it is put into. The session's own limits stop the rest.
 */
export async function vetSelects(
  session: Session,
  selects: string[],
  ownTables: string[],
): Promise<(string | undefined)[]> {
  if (selects.length === 0) return [];
  const parses = selects.map((select) => `CAST(json_serialize_sql(${quoteText(select)}) AS VARCHAR)`);
  const { trees } = await session.row<{ trees: string[] }>(`SELECT [${parses.join(", ")}] AS trees`);
  return trees.map((tree) => faultIn(tree, ownTables));
}
