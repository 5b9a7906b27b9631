import { hash } from "node:crypto";
import { compareText } from "@/lib/model/collections";
import type { RowValues } from "@/lib/model/masking";

/** Names a quarantined row by the values that it arrived with, wherever it stood in its file. */
export function fingerprintOf(values: RowValues): string {
  const cells = Object.entries(values).filter(([, value]) => value !== null);
  return hash("sha256", JSON.stringify(cells.sort(([a], [b]) => compareText(a, b))), "base64url").slice(0, 16);
}
