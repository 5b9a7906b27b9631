import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { SluiceError } from "@/lib/model/errors";
import { chooseFromFolder, HEAD_BYTES } from "@/lib/model/import-files";
import { describeBytes, LIMITS } from "@/lib/model/limits";

export interface FoundFile {
  path: string;
  name: string;
  head: string;
  isPipe: boolean;
}

function filesAtTop(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [] : entry.name));
}

/** The file itself, or the files to take from a folder. Only dbt's `target` is entered: a project's tree can be huge. */
export function expandPath(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const inTarget = filesAtTop(join(path, "target")).map((name) => `target/${name}`);
  const chosen = chooseFromFolder([...filesAtTop(path), ...inTarget]);
  if (chosen.length > 0) return chosen.map((name) => join(path, name));
  throw new SluiceError(
    "invalid",
    "This folder has no dbt artifacts, and no JSON, JSON lines, CSV or Parquet files at its top.",
  );
}

export function inspectFile(path: string): FoundFile {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new SluiceError("not_found", "There is no such file.");
  if (stats.size > LIMITS.uploadBytes) {
    throw new SluiceError(
      "too_large",
      `It is over the limit of ${describeBytes(LIMITS.uploadBytes)}. Send it in smaller pieces.`,
    );
  }
  const file = { path, name: basename(path), head: "", isPipe: !stats.isFile() };
  // What is read from a pipe is gone.
  if (file.isPipe) return file;
  const descriptor = openSync(path, "r");
  const head = Buffer.alloc(HEAD_BYTES);
  const length = readSync(descriptor, head);
  closeSync(descriptor);
  return { ...file, head: head.toString("utf8", 0, length) };
}
