// An ODCS rule's SQL, made to run on the rows being checked.
import { enclose, quoteName } from "@/lib/model/sql";
import type { Entry } from "./entry";
import { findTable, namesOf } from "./names";
import { qualifiersOf, serversOf } from "./tables";

export interface Scope {
  root: Entry;
  table: Entry;
  column?: string;
}

const PLACEHOLDER = /(["`']?)\$?\{(object|table|model|property|column|field)\}\1/g;
const NAME = String.raw`(?:"[^"]+"|\x60[^\x60]+\x60|[\p{L}\p{N}_]+)`;
const TEXT_OR_TABLE = new RegExp(String.raw`'(?:[^']|'')*'|--.*|\b(from|join)\s+(${NAME}(?:\.${NAME})*)`, "giu");

/** The query as a measure. */
export function measureOf(query: Entry, { root, table, column }: Scope): string | undefined {
  const given = query.text()?.trim();
  if (!given) return query.skip("a SQL rule has no query");
  const ownNames = namesOf(table);
  const filled = given.replace(/\$?\{schema\}\./g, "").replace(PLACEHOLDER, (whole, quote: string, name: string) => {
    const value = /object|table|model/.test(name) ? ownNames.at(-1) : column;
    if (value === undefined) return whole;
    return quote === "'" ? `'${value.replaceAll("'", "''")}'` : quoteName(value);
  });
  const [unfilled] = /\$?\{[a-z_]+\}/i.exec(filled.replace(/'(?:[^']|'')*'|--.*/g, "")) ?? [];
  if (unfilled) return query.skip(`the query's ${unfilled} has no value here`);

  const qualifiers = new Set(
    serversOf(root)
      .flatMap(qualifiersOf)
      .map((name) => name.toLowerCase()),
  );
  let other: string | undefined;
  const local = filled.replace(TEXT_OR_TABLE, (whole, keyword?: string, reference?: string) => {
    const parts = reference?.replace(/["`]/g, "").split(".") ?? [];
    // The same name in another schema is another table.
    const name = parts
      .filter((part, index) => index === parts.length - 1 || !qualifiers.has(part.toLowerCase()))
      .join(".");
    const named = reference && findTable(root, name);
    if (!named) return whole;
    if (named.value !== table.value) other = name;
    return `${keyword} ${quoteName(parts.at(-1) ?? name)}`;
  });
  return other ? query.skip(`the query reads ${other}, and a check sees one table`) : enclose(local);
}
