import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { known } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { formatCompact } from "@/lib/model/format";
import type { Column } from "@/lib/model/schemas/columns";
import type { Counters, Measure } from "@/lib/model/schemas/state";
import { isVirtual, type TableKind } from "@/lib/model/schemas/vocabulary";
import { carryCount, wasWritten } from "./postgresql-counters";
import { factsQuery, LIST_SCHEMAS, SERVER_FACTS, tablesQuery } from "./postgresql-sql";
import type { Answer, CatalogReader, Listing, SchemaPath } from "./reader";

const MIB = 1024 * 1024;
const LARGEST_SCAN = 1024 * MIB;
const SMALL = 8 * MIB;
/** An idle session hands in its statistics after 10 seconds. */
const STATISTICS_LAG_MS = 15_000;
const KINDS: Record<string, TableKind> = { m: "materialized view", v: "view", f: "foreign table" };

interface Server {
  database: string;
  epoch: string;
  /** A replica's statistics do not move with what it replays. */
  hasCounters: boolean;
  hasCommitTimes: boolean;
}

export interface Facts extends Omit<Counters, "epoch"> {
  name: string;
  mayRead: boolean;
  mayReadAll: boolean;
  isPopulated: boolean;
  /** Row security hides rows from this user. */
  isFiltered: boolean;
  isLocked: boolean;
  hasWriter: boolean;
  /** All of its rows are in ordinary files on this server. A replica has none of an unlogged table's. */
  isHeap: boolean;
  hasForeignParts: boolean;
  bytes: number;
  /** The last ANALYZE read every page, and nothing has been committed since. */
  isAnalysedWhole: boolean;
  hasStatistics: boolean;
  /** The planner's, which outlives a reset and reaches replicas. Null if a part with rows has none. */
  planned: number | null;
  sources: string[] | null;
}

function refusalOf({ mayRead, isPopulated }: Facts): Answer["refusal"] {
  if (!mayRead) return { isDenied: true, because: "It needs SELECT on it, and USAGE on its schema." };
  return isPopulated ? undefined : { isDenied: false, because: "The materialized view has never been refreshed." };
}

function obstacleOf({ isFiltered, hasForeignParts, bytes, planned }: Facts, hasCounters: boolean): string | undefined {
  if (isFiltered) return "Row security would hide rows from a scan.";
  if (hasForeignParts) return "Some of its partitions are foreign tables, so it is not scanned.";
  if (bytes <= LARGEST_SCAN) return undefined;
  const size = `At ${(bytes / LARGEST_SCAN).toFixed(1)} GiB it is too large to scan`;
  if (planned === null) return `${size}, and it has never been analysed.`;
  return hasCounters ? `${size}.` : `${size}, and this server only guesses at ${formatCompact(planned)} rows.`;
}

function exactOf({ bytes, isAnalysedWhole, live }: Facts, hasCounters: boolean): Answer["exact"] {
  if (bytes === 0) return { rows: 0, how: "From the catalog: its files are empty." };
  if (!hasCounters || !isAnalysedWhole) return undefined;
  return { rows: live, how: "From the catalog: ANALYZE read every row, and none has changed since." };
}

function answerFor(facts: Facts, kind: TableKind, server: Server, before: Measure | undefined): Answer {
  const { oid, files, inserted, updated, deleted, modified, live, upkeeps, isHeap, bytes } = facts;
  const sources = facts.sources ? { names: facts.sources.map((name) => `${server.database}.${name}`) } : undefined;
  const answer: Answer = { sources, refusal: refusalOf(facts), isBusy: facts.isLocked, hasWriter: facts.hasWriter };
  if (isVirtual(kind)) return answer;
  const hasCounters = server.hasCounters && isHeap;
  answer.unscannable = obstacleOf(facts, hasCounters);
  if (!isHeap) return answer;
  answer.isSmall = bytes <= SMALL;
  answer.exact = exactOf(facts, hasCounters);
  if (facts.mayReadAll) {
    // Each row bears the transaction that wrote it, which no VACUUM changes.
    answer.fingerprint = "sum(xmin::text::bigint)";
    if (server.hasCommitTimes)
      answer.committedAt = "floor(extract(epoch FROM max(pg_xact_commit_timestamp(xmin))) * 1000)";
  }
  if (!hasCounters) return answer;
  const counters = { epoch: server.epoch, oid, files, inserted, updated, deleted, modified, live, upkeeps };
  const rows = carryCount(before, counters, facts.hasStatistics ? live : facts.planned);
  return {
    ...answer,
    counters,
    // Statistics lag a commit by some seconds, and the size of the files does not.
    proof: [server.epoch, files, inserted, updated, deleted, bytes].join(),
    wasWritten: wasWritten(before?.counters, counters),
    estimate: rows === null ? undefined : { rows, how: "Estimated from the catalog's counts of inserts and deletes." },
  };
}

/** Each statement gives one JSON value, which keeps its types and is quicker than many cells. */
async function queryJson<Value>(warehouse: Warehouse, sql: string): Promise<Value> {
  const [[text] = []] = await warehouse.query(sql);
  return JSON.parse(text ?? "[]");
}

type Listed = [name: string, relkind: string, description: string | null, columns: Column[] | null];

async function listTables(warehouse: Warehouse, [database, schema]: SchemaPath): Promise<Listing> {
  const server = await queryJson<Server>(warehouse, SERVER_FACTS);
  if (server.database !== database)
    throw new SluiceError("conflict", `It now leads to the database ${server.database}, and not to ${database}.`);
  const { quoteText } = warehouse.dialect;
  const listed = await queryJson<Listed[]>(warehouse, tablesQuery(quoteText(schema)));
  return {
    lagMs: server.hasCounters ? STATISTICS_LAG_MS : undefined,
    tables: listed.map(([name, relkind, description, columns]) => ({
      name,
      kind: KINDS[relkind] ?? "table",
      description: description ?? undefined,
      columns: columns ?? [],
    })),
    async ask(tables, beforeOf) {
      const kinds = new Map(tables.map(({ name, kind }) => [name, kind]));
      const sql = factsQuery(quoteText(schema), [...kinds.keys()].map(quoteText).join());
      const answers = new Map<string, Answer>(tables.map(({ name }) => [name, { isBusy: true }]));
      for (const facts of await queryJson<Facts[]>(warehouse, sql))
        answers.set(facts.name, answerFor(facts, known(kinds, facts.name), server, beforeOf(facts.name).measure));
      return answers;
    },
  };
}

export const POSTGRESQL_CATALOG: CatalogReader = {
  listSchemas: (warehouse) => queryJson(warehouse, LIST_SCHEMAS),
  listTables,
  tablesPerAsk: 1000,
  scansPerStatement: 50,
};
