// What a schema monitor asks of each engine's catalog.
import { type Cell, troubleOf, type Warehouse } from "@/lib/engine/warehouse/warehouse";
import { chunksOf } from "@/lib/model/collections";
import type { Commit, Counters, Described, Measure, Sources } from "@/lib/model/schemas/state";

/** A database or catalog, and a schema in it. */
export type SchemaPath = readonly [catalog: string, schema: string];

/** What a table's last look left. */
export interface Before {
  measure?: Measure;
  sources?: Sources;
  busySince?: number;
}

export interface Count {
  rows: number;
  how: string;
}

/** Why a table cannot be read. */
export interface Refusal {
  isDenied: boolean;
  because: string;
}

/** All that the catalog can tell of a table without a scan. */
export interface Answer {
  refusal?: Refusal;
  isBusy?: boolean;
  /** Another session has begun to write to it, and has not committed. */
  hasWriter?: boolean;
  proof?: string;
  /** Only a count that is sure to be right. */
  exact?: Count;
  /** For when it cannot be scanned. Its changes must be trustworthy, if its level is not. */
  estimate?: Count;
  /** Whether data was committed since the last look, where the catalog can tell. */
  wasWritten?: boolean;
  /** From the table's own log, oldest first. Only those that changed data. */
  commits?: Commit[];
  counters?: Counters;
  sources?: Sources;
  /** Why it must not be scanned. */
  unscannable?: string;
  /** Small tables are scanned many to a statement. */
  isSmall?: boolean;
  /** SQL aggregates for its scan: text that differs whenever the rows do, and its newest commit in milliseconds. */
  fingerprint?: string;
  committedAt?: string;
}

export interface Listing {
  tables: Described[];
  /** How long the catalog may take to show a commit. */
  lagMs?: number;
  /** Gives an answer for each. */
  ask(tables: Described[], beforeOf: (name: string) => Before): Promise<Map<string, Answer>>;
}

export interface CatalogReader {
  listSchemas(warehouse: Warehouse): Promise<SchemaPath[]>;
  /** A schema that is gone has no tables. */
  listTables(warehouse: Warehouse, schema: SchemaPath): Promise<Listing>;
  /** How many tables are asked about before their results are stored. */
  tablesPerAsk: number;
  /** How many small tables share a scan's statement. */
  scansPerStatement: number;
}

export function quotePath({ dialect }: Warehouse, ...parts: string[]): string {
  return parts.map(dialect.quoteName).join(".");
}

/** An engine that is down, or an error that is not the engine's, is no one table's fault. */
export function ownFault(error: unknown): Error {
  if ((troubleOf(error) ?? "down") === "down") throw error;
  return error as Error;
}

export function refusalOf(error: Error): Refusal {
  return { isDenied: troubleOf(error) === "denied", because: error.message };
}

/** Gives the rows, or the error where it is the statement's own. */
export function attempt(warehouse: Warehouse, sql: string): Promise<Cell[][] | Error> {
  return warehouse.query(sql).catch(ownFault);
}

/**
 * Runs a SELECT for each item, many to a statement. `select` must begin its list with `tag`, which is taken off again.
 * A statement that fails is halved, until the item at fault stands alone.
 */
export async function selectEach<Item>(
  warehouse: Warehouse,
  items: Item[],
  size: number,
  select: (item: Item, tag: string) => string,
): Promise<Map<Item, Cell[][] | Error>> {
  const found = new Map<Item, Cell[][] | Error>();
  async function run(batch: Item[]): Promise<void> {
    const rows = await attempt(
      warehouse,
      batch.map((item, tag) => `(${select(item, String(tag))})`).join(" UNION ALL "),
    );
    if (rows instanceof Error && batch.length > 1) {
      for (const half of chunksOf(batch, Math.ceil(batch.length / 2))) await run(half);
      return;
    }
    for (const [tag, item] of batch.entries()) {
      const own =
        rows instanceof Error ? rows : rows.filter(([each]) => each === String(tag)).map((row) => row.slice(1));
      found.set(item, own);
    }
  }
  for (const batch of chunksOf(items, size)) await run(batch);
  return found;
}
