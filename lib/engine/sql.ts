export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function textList(texts: readonly string[]): string {
  return texts.map(quoteText).join(", ");
}

/** SQL from a contract, as one operand: an OR in it cannot escape, and a comment at its end swallows nothing. */
export function enclose(authored: string): string {
  return `(${authored.replace(/[;\s]+$/, "")}\n)`;
}

export function allOf(predicates: (string | false | undefined)[]): string {
  return predicates.filter(Boolean).join(" AND ") || "true";
}

export function anyOf(predicates: (string | false | undefined)[]): string {
  return `(${predicates.filter(Boolean).join(" OR ") || "false"})`;
}
