import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Source } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";

export interface SourceFile {
  /** Absolute. */
  path: string;
  /** For origins and messages: its path below the part that all matches share. */
  name: string;
  format: "csv" | "jsonl" | "parquet" | "duckdb";
  /** What stood for `{delivery}`. */
  delivery?: string;
  /** Changes when the file does. */
  stamp: string;
}

const DELIVERY = "{delivery}";
const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
const naturally = new Intl.Collator("en", { numeric: true });

function formatOf(path: string, { format, table }: Source): SourceFile["format"] {
  if (table) return "duckdb";
  if (format) return format === "tsv" ? "csv" : format;
  if (/\.(xlsx?|ods|zip|avro|orc|zst|bz2)$/i.test(path)) {
    throw new SluiceError(
      "invalid",
      `${basename(path)} is not a format that Sluice reads. Save it as CSV, JSON lines or Parquet.`,
    );
  }
  if (/\.(parquet|pq)$/i.test(path)) return "parquet";
  if (/\.(duckdb|ddb|db)$/i.test(path)) return "duckdb";
  return /\.(jsonl|ndjson|json)(\.gz)?$/i.test(path) ? "jsonl" : "csv";
}

function matcherFor(pattern: string): RegExp {
  let named = false;
  const source = pattern.replace(/\{delivery\}|\*\*\/|\*\*|[*?]|[.+^${}()|[\]\\]/g, (token) => {
    if (token !== DELIVERY) return WILDCARDS[token] ?? `\\${token}`;
    if (named) return "\\k<delivery>";
    named = true;
    return "(?<delivery>[^/]+?)";
  });
  // A match may be a folder, which stands for the files in it.
  return new RegExp(`^${source}(?:/.+)?$`);
}

/** The delivery that a file's name would have under a source's path, wherever the file is. */
export function deliveryOfName(source: Source, path: string): string | undefined {
  return matcherFor(basename(source.path)).exec(basename(path))?.groups?.delivery;
}

/** Writers keep their drafts and markers under such names. */
function isHidden(name: string): boolean {
  return /(^|\/)[._]|\.(tmp|part|crc)$/.test(name);
}

function namesIn(folder: string, recursive: boolean): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { recursive, encoding: "utf8" }).map((name) => name.replaceAll(sep, "/"));
}

/** The files of a source, in the order of their names. `base` is the folder that its path is relative to. */
export function findFiles(source: Source, base: string): SourceFile[] {
  const whole = resolve(base, source.path);
  const steps = source.path.replaceAll(sep, "/").replace(/\/+$/, "").split("/");
  const firstWild = steps.findIndex((step) => /[*?]|\{delivery\}/.test(step));
  const isFile = statSync(whole, { throwIfNoEntry: false })?.isFile();
  const root = isFile
    ? dirname(whole)
    : firstWild < 0
      ? whole
      : resolve(base, [...steps.slice(0, firstWild), "."].join("/"));
  const matcher = matcherFor(isFile ? "**" : firstWild < 0 ? "*" : steps.slice(firstWild).join("/"));
  const names = isFile
    ? [relative(root, whole)]
    : namesIn(root, true).filter((name) => !isHidden(name) && matcher.test(name));
  return names.sort(naturally.compare).flatMap((name) => {
    const stats = statSync(join(root, name), { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    const delivery = matcher.exec(name)?.groups?.delivery;
    return {
      path: realpathSync(join(root, name)),
      name,
      format: formatOf(name, source),
      delivery,
      stamp: `${name} ${stats.size} ${stats.mtimeMs}`,
    };
  });
}

export function noFiles(source: Source, base: string): SluiceError {
  return new SluiceError("not_found", `No file matches ${resolve(base, source.path)}.`);
}

export function byName(a: string, b: string): number {
  return naturally.compare(a, b);
}
