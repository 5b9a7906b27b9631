import { hash } from "node:crypto";
import type { RowValues } from "@/lib/model/masking";

/** Names a quarantined row by the values that it arrived with, wherever it stood in its file. */
export function fingerprintOf(values: RowValues): string {
  let text = "";
  for (const column of Object.keys(values).sort()) {
    const value = values[column] ?? null;
    if (value !== null) text += `${column.length}:${column}${value.length}:${value}`;
  }
  return hash("sha256", text, "base64url").slice(0, 16);
}
