/** What a dataset's name says about where its table is. */
export interface Reading {
  isPath: boolean;
  /** Catalog, schema and table, as far as they are named, or a path's bucket and folders. */
  parts: string[];
  /** The server, or the data source of Great Expectations or Soda. */
  servers: string[];
}

const TABLE_STORAGE = /^(?:s3|gs|abfss?|wasbs?|adl|oss|hdfs|file|dbfs):(?=\/)|^(?=\/)/;
/** Partitions, globs and a table format's own folders. */
const INSIDE_TABLE = /[=*]|^_|^part-\d/;

/** Undefined for what is no table, such as a topic or a web address. `servers` are those that its aliases name. */
export function readName(name: string, servers: string[] = []): Reading | undefined {
  if (TABLE_STORAGE.test(name)) {
    const steps = name.replace(TABLE_STORAGE, "").split("/").filter(Boolean);
    const end = steps.findIndex((step, index) => index > 0 && INSIDE_TABLE.test(step));
    const parts = (end < 0 ? steps : steps.slice(0, end)).map((step) => step.replace(/@.*|\.(db|parquet|delta)$/, ""));
    return { isPath: true, parts, servers: [] };
  }
  if (/^[a-z][a-z0-9+.-]*:\//.test(name)) return undefined;
  const [table = "", server] = name.split("@");
  return { isPath: false, parts: table.split("."), servers: server ? [server] : servers };
}

const LAYERS = [
  "bronze",
  "silver",
  "gold",
  "raw",
  "landing",
  "staging stg",
  "curated",
  "mart marts",
  "quarantine",
  "archive backup",
];
const STAGES = ["dev development", "test qa", "uat", "sandbox", "prod production prd"];

const MEANINGS = [LAYERS, STAGES].map(
  (kind) =>
    new Map(kind.flatMap((words, meaning) => words.split(" ").map((word): [string, number] => [word, meaning]))),
);

export function wordsAround({ parts, servers }: Reading): string[] {
  return [...parts.slice(0, -1), ...servers].flatMap((part) => [part, ...part.split(/[^a-z0-9]+/)]);
}

/** Whether one is said to be in another layer or stage than the other: bronze and silver, or dev and prod. */
export function areApart(a: Reading, b: Reading): boolean {
  const [ofA, ofB] = [wordsAround(a), wordsAround(b)];
  return MEANINGS.some((meanings) => {
    const [inA = [], inB = []] = [ofA, ofB].map((words) => words.flatMap((word) => meanings.get(word) ?? []));
    return inA.length > 0 && inB.length > 0 && !inA.some((meaning) => inB.includes(meaning));
  });
}
