const FIRST_WORD = /^(?:\s|\(|--[^\r\n]*[\r\n]|\/\*(?:(?!\/\*|\*\/).)*\*\/)*([a-z]+)/is;

const QUERIES = ["select", "with", "values", "table"];
const OTHER_READS = ["show", "describe", "explain"];

/** By its first word alone. Comments that nest, which engines read differently, make it `other`. */
export function kindOfStatement(sql: string): "query" | "read" | "other" {
  const word = FIRST_WORD.exec(sql)?.[1]?.toLowerCase() ?? "";
  if (QUERIES.includes(word)) return "query";
  return OTHER_READS.includes(word) ? "read" : "other";
}

/** People end a statement with a semicolon, which Trino refuses. */
export function withoutTerminator(sql: string): string {
  return sql.trimEnd().replace(/;$/, "");
}
