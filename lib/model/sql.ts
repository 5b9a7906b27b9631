export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** SQL from a contract, as one operand: an OR in it cannot escape, and a comment at its end swallows nothing. */
export function enclose(authored: string): string {
  return `(${authored.replace(/(?<![;\s])[;\s]+$/, "")}\n)`;
}
