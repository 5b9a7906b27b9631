// What PostgreSQL's catalog and planner can do for a diff. None of it changes the answer.
import { quoteText } from "@/lib/engine/sql";
import { POSTGRESQL } from "@/lib/engine/warehouse/dialects/postgresql";
import { groupBy } from "@/lib/model/collections";
import type { SideName } from "@/lib/model/diff/schema";
import type { Venue } from "./compare";
import type { Query } from "./join";
import type { Pair, Plan } from "./plan";

/** For each hash table or sort, unless the server allows more. */
const WORK_MEM_KIB = 64 * 1024;
const LEAST_ROWS_TO_SLICE = 100_000;
const MOST_SLICES = 8;
/** How closely a table's order must follow its key for the index to be the quick way through it. */
const IN_KEY_ORDER = 0.9;

/** Until the session's transaction ends. */
async function configure(query: Query, settings: Record<string, string>): Promise<void> {
  await query(`SELECT ${Object.entries(settings).map(([name, value]) => `set_config('${name}', ${value}, true)`)}`);
}

function isAsStored({ columns, operands }: Pair, side: SideName): boolean {
  return operands[side].value === columns[side].value;
}

async function hasUniqueKey({ keys, sides }: Plan, side: SideName, query: Query): Promise<boolean> {
  // Texts that an index tells apart also differ bytewise. Other conversions could make two keys one.
  const kept = keys.filter(
    (pair) => isAsStored(pair, side) || /^(text|character varying)(\(\d+\))?$/.test(pair.columns[side].storage),
  );
  const names = kept.map(({ columns }) => columns[side].name);
  const indexes = groupBy(await query(POSTGRESQL.selectUniqueIndexes?.(sides[side].from) ?? ""), ([index]) => index);
  return [...indexes.values()].some((columns) => columns.every(([, name]) => names.includes(name ?? "")));
}

interface Statistics {
  rows: number;
  correlation: number;
  /** Values that part the rows evenly, in the order in which keys are compared. */
  bounds: string[];
}

async function readStatistics({ sides }: Plan, key: Pair, side: SideName, query: Query): Promise<Statistics> {
  const { name, storage, kind } = key.columns[side];
  const order = kind === "text" && !isAsStored(key, side) ? `bound COLLATE "C"` : `CAST(bound AS ${storage})`;
  const answer = await query(`SELECT c.reltuples, s.correlation, bound FROM pg_catalog.pg_class c
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    JOIN pg_catalog.pg_stats s ON s.schemaname = n.nspname AND s.tablename = c.relname AND s.attname = ${quoteText(name)},
    unnest(CAST(CAST(s.histogram_bounds AS text) AS text[])) AS bound
    WHERE c.oid = to_regclass(${quoteText(sides[side].from)}) ORDER BY ${order}`);
  const [rows = 0, correlation = 0] = (answer[0] ?? []).map(Number);
  return { rows, correlation, bounds: answer.map((row) => row[2] ?? "") };
}

/** A bound of A's has to mean the same, and fit, in B's type. */
function canSlice(key: Pair): boolean {
  const { a, b } = key.columns;
  if (!isAsStored(key, "a") || !isAsStored(key, "b")) return a.kind === "text" && b.kind === "text";
  const isWidened = a.storage === "integer" && b.storage === "bigint";
  return isWidened || (a.storage === b.storage && /^(integer|bigint|numeric|date|timestamp|uuid)/.test(a.storage));
}

/**
 * A FULL JOIN is not parallel before version 16, but the branches of a UNION ALL are. So the join is cut into ranges
 * of the key, one for each process that the server allows a query.
 */
async function sliceJoin(plan: Plan, isIndexed: boolean, query: Query): Promise<string[] | undefined> {
  const [key] = plan.keys;
  if (!key || !canSlice(key)) return undefined;
  const [a, b] = [await readStatistics(plan, key, "a", query), await readStatistics(plan, key, "b", query)];
  const [[workers] = []] = await query("SELECT current_setting('max_parallel_workers_per_gather')");
  const count = Math.min(MOST_SLICES, Number(workers) + 1);
  if (a.rows < LEAST_ROWS_TO_SLICE || count < 2 || a.bounds.length === 0) return undefined;
  const merges = isIndexed && isAsStored(key, "a") && Math.min(a.correlation, b.correlation) > IN_KEY_ORDER;
  // The planner takes every joined row for a difference, and so thinks it dear to gather them and cheap to sort them.
  await configure(query, {
    parallel_tuple_cost: "'0'",
    enable_sort: "'off'",
    ...(merges && { enable_hashjoin: "'off'" }),
  });
  const cut = (index: number): string => quoteText(a.bounds[Math.floor((a.bounds.length * index) / count)] ?? "");
  return Array.from({ length: count }, (_, index) =>
    [index > 0 && `${key.alias} >= ${cut(index)}`, index < count - 1 && `${key.alias} < ${cut(index + 1)}`]
      .filter(Boolean)
      .join(" AND "),
  );
}

export async function tunePostgresql(plan: Plan, query: Query): Promise<Pick<Venue, "unique" | "prepareJoin">> {
  await configure(query, {
    // Compiling a comparison of every column takes longer than it saves.
    jit: "'off'",
    work_mem: `CAST(greatest(${WORK_MEM_KIB}, pg_size_bytes(current_setting('work_mem')) / 1024) AS text)`,
  });
  const unique = { a: await hasUniqueKey(plan, "a", query), b: await hasUniqueKey(plan, "b", query) };
  return { unique, prepareJoin: () => sliceJoin(plan, unique.a && unique.b, query) };
}
