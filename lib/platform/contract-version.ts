import { hash } from "node:crypto";

/** Names a contract by its text, so that a check needs no server to know which version it ran. */
export function contractVersion(text: string): string {
  // Git may change line endings from one checkout to the next.
  return hash("sha256", text.replaceAll("\r\n", "\n").trim(), "hex").slice(0, 12);
}
