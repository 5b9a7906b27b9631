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

function faultIn(json: string): string | undefined {
  let fault: string | undefined;
  const parsed: Parsed = JSON.parse(json, (_key, node) => {
    const name = node?.type === "TABLE_FUNCTION" ? String(node.function?.function_name).toLowerCase() : undefined;
    if (name && !HARMLESS_TABLE_FUNCTIONS.has(name))
      fault = `It calls ${name}(), but a contract's SQL may only read its own rows.`;
    return node;
  });
  if (parsed.error && parsed.error_type === "parser")
    return `Its SQL does not parse: ${parsed.error_message?.split("\n")[0]}.`;
  return parsed.error || parsed.statements?.length !== 1
    ? "Its SQL must be one expression, or for a query one SELECT."
    : fault;
}

/**
 * Why each SELECT may not run, if it may not. Parsing a piece on its own proves that it cannot break out of the
 * statement it is put into. The session's own limits stop the rest.
 */
export async function vetSelects(session: Session, selects: string[]): Promise<(string | undefined)[]> {
  if (selects.length === 0) return [];
  const parses = selects.map((select) => `CAST(json_serialize_sql(${quoteText(select)}) AS VARCHAR)`);
  return (await session.row<{ trees: string[] }>(`SELECT [${parses.join(", ")}] AS trees`)).trees.map(faultIn);
}
