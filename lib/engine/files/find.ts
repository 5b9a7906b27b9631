import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { compareNaturally } from "@/lib/model/collections";
import { type FileSource, isFile, type Source } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { passFence } from "./fence";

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

const ENDINGS: [RegExp, SourceFile["format"]][] = [
  [/\.(parquet|pq)$/i, "parquet"],
  [/\.(duckdb|ddb|db)$/i, "duckdb"],
  [/\.(jsonl|ndjson|json)(\.gz)?$/i, "jsonl"],
  [/\.[ct]sv(\.gz)?$/i, "csv"],
];

export function formatByEnding(path: string): SourceFile["format"] | undefined {
  return ENDINGS.find(([ending]) => ending.test(path))?.[1];
}

function formatOf(path: string, { format, table }: FileSource): SourceFile["format"] {
  if (table) return "duckdb";
  if (format) return format === "tsv" ? "csv" : format;
  if (/\.(xlsx?|ods|zip|avro|orc|zst|bz2)$/i.test(path)) {
    throw new SluiceError(
      "invalid",
      `${basename(path)} is not a format that Sluice reads. Save it as CSV, JSON lines or Parquet.`,
    );
  }
  return formatByEnding(path) ?? "csv";
}

function matcherFor(pattern: string, delivery = "[^/]+?"): RegExp {
  let named = false;
  const source = pattern.replace(/\{delivery\}|\*\*\/|\*\*|[*?]|[.+^${}()|[\]\\]/g, (token) => {
    if (token !== DELIVERY) return WILDCARDS[token] ?? `\\${token}`;
    if (named) return "\\k<delivery>";
    named = true;
    return `(?<delivery>${delivery})`;
  });
  // A match may be a folder, which stands for the files in it.
  return new RegExp(`^${source}(?:/.+)?$`);
}

/** Beside a wildcard, `{delivery}` could end in several places. A guess would merge or split deliveries. */
function deliveryIn(name: string, pattern: string): string | undefined {
  const [shortest, longest, date] = ["[^/]+?", "[^/]+", String.raw`\d{4}-?\d\d-?\d\d(?!\d)`].map(
    (delivery) => matcherFor(pattern, delivery).exec(name)?.groups?.delivery,
  );
  if (shortest === longest) return shortest;
  if (date) return date;
  throw new SluiceError(
    "invalid",
    `The delivery of ${name} could be "${shortest}" or "${longest}". Put text after {delivery} in the path that only the file's ending has.`,
  );
}

/** The delivery that a file would have under a source's path, wherever the folders above it are. */
export function deliveryOfPath(source: FileSource, path: string): string | undefined {
  const steps = source.path.split("/");
  const first = steps.findIndex((step) => step.includes(DELIVERY));
  if (first < 0) return undefined;
  const tail = path.split(sep).slice(first - steps.length);
  return deliveryIn(tail.join("/"), steps.slice(first).join("/"));
}

/** Writers keep their drafts and markers under such names. */
const HIDDEN = /^[._]|\.(tmp|part|crc)$/;

/** Enters only the folders that the steps of a pattern can lead into, since the rest may be vast. */
function namesIn(folder: string, [step = "**", ...deeper]: string[]): string[] {
  passFence(folder);
  const isAnyDepth = step.includes("**");
  const matcher = matcherFor(isAnyDepth ? "*" : step);
  const names = readdirSync(folder).filter((name) => !HIDDEN.test(name) && matcher.test(name));
  return names.flatMap((name) => {
    const path = join(folder, name);
    // A link may lead back up.
    const stats = (isAnyDepth ? lstatSync : statSync)(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? namesIn(path, isAnyDepth ? [] : deeper).map((inner) => `${name}/${inner}`) : name;
  });
}

function fileAt(root: string, name: string, source: FileSource, delivery?: string): SourceFile[] {
  passFence(join(root, name));
  const stats = statSync(join(root, name), { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  // Not the time of modification, which a copy can keep although the content differs.
  const stamp = `${name} ${stats.size} ${stats.ctimeMs}`;
  const path = realpathSync(join(root, name));
  // DuckDB opens this very path, and a database's write-ahead log beside it.
  passFence(path, `${path}.wal`);
  return [{ path, name, format: formatOf(name, source), delivery, stamp }];
}

/** The files of a source, in the order of their names. `base` is the folder that its path is relative to. */
export function findFiles(source: Source, base: string): SourceFile[] {
  if (!isFile(source)) return [];
  const whole = resolve(base, source.path);
  // Before any look, so that the answer cannot tell what exists outside.
  passFence(whole);
  const found = statSync(whole, { throwIfNoEntry: false });
  if (found?.isFile()) return fileAt(dirname(whole), basename(whole), source);
  const steps = source.path.replaceAll(sep, "/").replace(/\/+$/, "").split("/");
  const firstWild = found ? -1 : steps.findIndex((step) => /[*?]|\{delivery\}/.test(step));
  const root = firstWild < 0 ? whole : resolve(base, [...steps.slice(0, firstWild), "."].join("/"));
  passFence(root);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) return [];
  const pattern = firstWild < 0 ? ["*"] : steps.slice(firstWild);
  const matcher = matcherFor(pattern.join("/"));
  return namesIn(root, pattern)
    .sort(compareNaturally)
    .filter((name) => matcher.test(name))
    .flatMap((name) =>
      fileAt(root, name, source, source.path.includes(DELIVERY) ? deliveryIn(name, pattern.join("/")) : undefined),
    );
}

export function noFiles({ path = "" }: Source, base: string): SluiceError {
  return new SluiceError("not_found", `No file matches ${resolve(base, path)}.`);
}
