// Which table is meant, what it is called in Sluice, and where its data is.
import { suggest } from "@/lib/model/contract/faults";
import type { ContractInput } from "@/lib/model/contract/schema";
import { formatList } from "@/lib/model/format";
import type { Entry } from "./entry";
import { finderOf, namesOf, physicalNameOf } from "./names";

const FORMATS: Record<string, "csv" | "tsv" | "jsonl" | "parquet"> = {
  csv: "csv",
  tsv: "tsv",
  json: "jsonl",
  jsonl: "jsonl",
  parquet: "parquet",
};
const TABLE_PLACEHOLDER = /\$?\{(object|model|table)\}/g;

function wordsOf(name: string): string {
  return ` ${name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
}

/** The tables named in a file's name, but for those named only as part of another: order_items is not items. */
function namedIn(input: string, tables: Entry[]): Entry[] {
  const file = wordsOf(
    input
      .split(/[/\\]/)
      .findLast((step) => /^[^*]/.test(step))
      ?.replace(/(\.\w+)?(\.gz)?$/, "") ?? "",
  );
  const found = tables
    .flatMap((table) => namesOf(table).map((name) => ({ table, words: wordsOf(name) })))
    .filter(({ words }) => file.includes(words));
  const longest = found.filter(
    ({ words }) => !found.some((other) => other.words !== words && other.words.includes(words)),
  );
  return [...new Set(longest.map(({ table }) => table))];
}

/** The table, or why none can be chosen. */
export function chooseTable(tables: Entry[], wanted: string | undefined, input = ""): Entry | string {
  const names = tables.map((table) => namesOf(table)[0] ?? "");
  if (wanted !== undefined)
    return finderOf(tables)(wanted) ?? `there is no table named "${wanted}".${suggest(wanted, names)}`;
  const [only, another] = tables.length === 1 ? tables : namedIn(input, tables);
  return only && !another
    ? only
    : `this describes ${tables.length} tables. Choose one with --table: ${formatList(names, 100)}`;
}

/** Production first. */
export function serversOf(root: Entry): Entry[] {
  const isProduction = (server: Entry): number =>
    Number(["environment", "server"].some((key) => /^prod(uction)?$/.test(server.get(key).word())));
  return root
    .get("servers")
    .items()
    .toSorted((a, b) => isProduction(b) - isProduction(a));
}

/** The catalog and schema that a server keeps its tables in. */
export function qualifiersOf(server: Entry): string[] {
  const catalogKeys = server.get("type").word() === "duckdb" ? [] : ["catalog", "database", "project"];
  return [catalogKeys, ["schema", "dataset"]].flatMap(
    (keys) => keys.map((key) => server.get(key).text()).find(Boolean) ?? [],
  );
}

export function datasetOf(root: Entry, table: Entry): string {
  const name = physicalNameOf(table);
  const [server] = serversOf(root);
  return [...(server && !name.includes(".") ? qualifiersOf(server) : []), name].join(".");
}

/** A table's data on this machine, if a server says where that is. */
export function sourceOf(root: Entry, table: Entry): ContractInput["source"] {
  const name = physicalNameOf(table);
  for (const server of serversOf(root)) {
    const type = server.get("type").word();
    const path = server.get(type === "duckdb" ? "database" : "path").text();
    if (!path || (type !== "duckdb" && type !== "local")) continue;
    if (type === "duckdb" || /\.(duckdb|ddb|db)$/i.test(path))
      return { path, table: [...qualifiersOf(server), name].join(".") };
    // A stated format would also be forced on a file given with --input, so the ending speaks where it can.
    const format = /\.(csv|tsv|jsonl?|ndjson|parquet)(\.gz)?$/i.test(path)
      ? undefined
      : FORMATS[server.get("format").word()];
    return { path: path.replace(TABLE_PLACEHOLDER, () => name), format };
  }
  return undefined;
}
