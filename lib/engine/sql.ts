export { enclose, quoteName } from "@/lib/model/sql";

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function textList(texts: readonly string[]): string {
  return texts.map(quoteText).join(", ");
}

export function allOf(predicates: (string | false | undefined)[]): string {
  return predicates.filter(Boolean).join(" AND ") || "true";
}

export function anyOf(predicates: (string | false | undefined)[]): string {
  return `(${predicates.filter(Boolean).join(" OR ") || "false"})`;
}
