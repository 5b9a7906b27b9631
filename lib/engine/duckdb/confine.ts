import { quoteText } from "@/lib/engine/sql";
import type { Session } from "./session";

/** SQL from a contract: an expression, or else a whole SELECT. */
export interface Piece {
  sql: string;
  isExpression: boolean;
}

/** The others read files, run SQL from text or change the database. */
const HARMLESS_TABLE_FUNCTIONS = new Set(["unnest", "range", "generate_series", "json_each", "json_tree"]);

/** These multiply or drop rows, or columns, for the other rules in the same scan too. */
const EXPANDING = new Set(["unnest", "unlist", "generate_subscripts", "regexp_split_to_table"]);

interface Parsed {
  error: boolean;
  error_type?: string;
  error_message?: string;
  statements?: { node: { where_clause?: unknown } }[];
}

type Node = Record<string, unknown>;

/** Outside its subqueries. */
function hasNode(node: unknown, isWanted: (node: Node) => boolean): boolean {
  if (typeof node !== "object" || node === null) return false;
  const { subquery: _, ...parts } = node as Node;
  return isWanted(parts) || Object.values(parts).some((part) => hasNode(part, isWanted));
}

function expands({ function_name: name, columns }: Node): boolean {
  return EXPANDING.has(String(name).toLowerCase()) || columns === true;
}

function faultIn(json: string, { isExpression }: Piece, ownTables: string[]): string | undefined {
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
  const expression = isExpression ? parsed.statements[0]?.node.where_clause : undefined;
  // The engine adds columns of its own, and leaves out those that no rule names.
  if (hasNode(expression, ({ type }) => type === "POSITIONAL_REFERENCE"))
    return "It must call each column by its name, not by a position like #2.";
  if (hasNode(expression, expands))
    return "It must give one value for each row, so unnest() and COLUMNS() can only stand in a subquery.";
  const call = calls.find((name) => !HARMLESS_TABLE_FUNCTIONS.has(name));
  if (call) return `It calls ${call}(), but a contract's SQL may only read its own rows.`;
  const table = tables.find((name) => !known.has(name.toLowerCase()));
  return table && `It reads ${table}, but a contract's SQL may only read its own rows, which a query calls data.`;
}

/**
 * Why each piece may not run, if it may not. Parsing a piece on its own proves that it cannot break out of the
 * statement it is put into. The session's own limits stop the rest.
 */
export async function vetPieces(
  session: Session,
  pieces: Piece[],
  ownTables: string[],
): Promise<(string | undefined)[]> {
  if (pieces.length === 0) return [];
  const selects = pieces.map(({ sql, isExpression }) => (isExpression ? `SELECT 1 WHERE ${sql}` : sql));
  const parses = selects.map((select) => `CAST(json_serialize_sql(${quoteText(select)}) AS VARCHAR)`);
  const { trees } = await session.row<{ trees: string[] }>(`SELECT [${parses.join(", ")}] AS trees`);
  return trees.map((tree, index) => faultIn(tree, pieces[index] as Piece, ownTables));
}
