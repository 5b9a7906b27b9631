// Parses a large upload. See `parseApart`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveParent } from "@/lib/platform/child";
import { INPUT_FILE, type ParserTask, sliceFile } from "@/lib/services/imports/parse-apart";
import { readSpooled } from "@/lib/services/imports/read-spooled";
import { type Summary, sliceInput } from "@/lib/services/ingest/slices";

await serveParent<ParserTask, Summary, string[]>(async ({ kind, folder, hints }, tell) => {
  const lookup = (keys: string[]): Promise<Map<string, unknown>> => tell(keys) as Promise<Map<string, unknown>>;
  const { summary, slices } = sliceInput(await readSpooled(kind, join(folder, INPUT_FILE), { hints, lookup }));
  for (const [index, slice] of slices.entries()) writeFileSync(sliceFile(folder, index), JSON.stringify(slice));
  return summary;
});
