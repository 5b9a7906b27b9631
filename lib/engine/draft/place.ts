// The path and name that a starting contract gives its data.
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { findFiles, noFiles, type SourceFile } from "@/lib/engine/files/find";
import type { FileSource } from "@/lib/model/contract/source";

const DATE =
  /(?<!\d)((19|20)\d\d([-_.]?)(0[1-9]|1[0-2])\3(0[1-9]|[12]\d|3[01])([T_-]?\d\d([-:]?\d\d){1,2}Z?)?|\d\d([-_.])\d\d\8(19|20)\d\d)(?!\d)/;

function isDate(text = ""): boolean {
  return DATE.exec(text)?.[0] === text;
}

/**
 * The source, relative to `base`, and all the files that a check of it would take. A date in the file's name becomes
 * `{delivery}`, unless that would also match files without one.
 */
export function placeSource(given: FileSource, base: string): { source: FileSource; files: SourceFile[] } {
  const whole = resolve(given.path);
  const at = (path: string): FileSource => ({ ...given, path: relative(base, path).replaceAll(sep, "/") || "." });
  const files = findFiles(at(whole), base);
  if (files.length === 0) throw noFiles(given, ".");
  const name = basename(whole);
  const dated = at(join(dirname(whole), name.replace(name.includes("*") ? /(\d[\d-]*)?\*/ : DATE, "{delivery}")));
  const deliveries = files[0]?.format === "duckdb" ? [] : findFiles(dated, base);
  const isDated = deliveries.length > 0 && deliveries.every(({ delivery }) => isDate(delivery));
  return isDated && (!name.includes("*") || deliveries.length === files.length)
    ? { source: dated, files: deliveries }
    : { source: at(whole), files };
}

/** The table's name, or the last part of the path that has words in it. */
export function datasetNameOf({ path, table }: FileSource): string {
  const names = [...resolve(path).split(sep), table ?? ""].map((step) =>
    (step === table ? step : step.replace(/(\.\w+)?(\.gz)?$/i, ""))
      .replace(DATE, "")
      .replace(/\{delivery\}|[\d-]*\*/g, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}.]+/gu, "_")
      .replace(/^[_.]+|[_.]+$/g, ""),
  );
  return names.findLast(Boolean) ?? "data";
}
