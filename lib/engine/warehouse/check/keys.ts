// Readies the rules that compare a row with other rows: uniqueness and references.

import { columnIn } from "@/lib/engine/duckdb/read/table";
import { selectOrphans } from "@/lib/engine/duckdb/references";
import { withSession } from "@/lib/engine/duckdb/session";
import { stageSelect } from "@/lib/engine/warehouse/stage";
import { selectTextRows } from "@/lib/engine/warehouse/text-rows";
import { groupBy } from "@/lib/model/collections";
import type { RuleOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import { isTable, labelOf, type TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { isKeyed } from "./flags";
import { columnOf, type Pushdown } from "./pushdown";
import { openTable, type TypedColumn, typeHolding } from "./table";

type KeyRule = RuleOf<"unique" | "references">;

/** They travel back to the warehouse inside a statement. */
const MOST_ORPHAN_KEYS = 10_000;

function columnsOf(pushdown: Pushdown, rule: KeyRule): TypedColumn[] {
  return rule.columns.map((name) => columnOf(pushdown, name));
}

function asKeys(values: string[]): string {
  return values.map((value, index) => `${value} AS k${index}`).join(", ");
}

function positions(count: number): string {
  return Array.from({ length: count }, (_, index) => index + 1).join(", ");
}

async function isEnforced({ warehouse, table }: Pushdown, columns: TypedColumn[]): Promise<boolean> {
  const select = table.dialect.selectUniqueIndexes?.(table.from);
  const indexes = groupBy(select ? await warehouse.query(select) : [], ([index]) => index);
  const asStored = columns.flatMap(({ raw, stored }) => (raw ? [] : stored.name));
  return [...indexes.values()].some((index) => index.every(([, name]) => asStored.includes(name ?? "")));
}

async function countSurplus(pushdown: Pushdown, rule: RuleOf<"unique">, from: string): Promise<number> {
  const { warehouse, table } = pushdown;
  const columns = columnsOf(pushdown, rule);
  if (await isEnforced(pushdown, columns)) return 0;
  const keyed = `(SELECT ${asKeys(columns.map(({ sql }) => sql))} FROM ${from} typed WHERE ${isKeyed(pushdown, rule)}) keyed`;
  const isInteger = columns.length === 1 && columns[0]?.family === "integer";
  const select =
    (isInteger && table.dialect.countRepeatedIntegers?.(keyed)) ||
    `SELECT sum(n - 1) FROM (SELECT count(*) AS n FROM ${keyed} GROUP BY ${columns.map((_, index) => `k${index}`).join(", ")} HAVING count(*) > 1) repeats`;
  return Number((await warehouse.query(select))[0]?.[0]);
}

/** A key is unique against the rows outside the run's scope too, as it is against a target's other deliveries. */
export function lookUpTakenKeys(pushdown: Pushdown, rule: RuleOf<"unique">): void {
  const { table, scope, lookups } = pushdown;
  if (!rule.isKey || !scope.others) return;
  const keys = columnsOf(pushdown, rule).map(({ sql }) => sql);
  const relation = `(SELECT DISTINCT ${asKeys(keys)} FROM ${table.rows(scope.others)} others)`;
  lookups.set(rule, { relation, keys, breaksWhen: "found" });
}

/** Marking surplus rows sorts the table, so they are counted first. An audit needs no more, and most loads have none. */
export async function readyUnique(pushdown: Pushdown, rule: RuleOf<"unique">, from: string): Promise<void> {
  lookUpTakenKeys(pushdown, rule);
  const surplus = await countSurplus(pushdown, rule, from);
  const needsMarks = modeOf(pushdown.contract) === "load" || pushdown.lookups.has(rule);
  if (surplus === 0 || !needsMarks) pushdown.counted.set(rule, surplus);
}

async function lookUpNearby(pushdown: Pushdown, rule: RuleOf<"references">, source: TableSource): Promise<void> {
  const ours = columnsOf(pushdown, rule);
  const declared = new Map(
    ours.map((column, index) => [rule.theirColumns[index] ?? "", { type: typeHolding(column) }]),
  );
  const other = await openTable(pushdown.warehouse, {
    source,
    declared,
    mentioned: [],
    timezone: pushdown.contract.timezone,
  });
  const [absent] = other.schema.missing;
  if (absent) throw new SluiceError("invalid", `${source.table} has no column named "${absent}".`);
  const theirs = rule.theirColumns.map((name) => columnIn(other, name) as TypedColumn);
  const comparable = (columns: TypedColumn[]): string[] =>
    columns.map(({ sql }, index) => {
      const isAlike = ours[index]?.storage === theirs[index]?.storage || !/text|other/.test(ours[index]?.family ?? "");
      return isAlike ? sql : other.dialect.asText(sql);
    });
  const relation = `(SELECT DISTINCT ${asKeys(comparable(theirs))} FROM ${other.rows()} other)`;
  pushdown.lookups.set(rule, { relation, keys: comparable(ours), breaksWhen: "missing" });
}

/** Only the distinct keys travel, and meet the other system's in DuckDB. */
async function lookUpElsewhere(pushdown: Pushdown, rule: RuleOf<"references">, from: string): Promise<void> {
  const { warehouse, table, contract } = pushdown;
  const { asText } = table.dialect;
  const keys = columnsOf(pushdown, rule).map(({ sql }) => sql);
  const texts = keys.map(asText);
  const distinct = `SELECT ${asKeys([...keys, ...texts])}, count(*) AS n FROM ${from} typed
    WHERE ${isKeyed(pushdown, rule)} GROUP BY ${positions(keys.length * 2)}`;
  await withSession(pushdown.local, async (session) => {
    const staged = await stageSelect(session, warehouse, distinct);
    const storages = (await session.describe(staged)).map(({ storage }) => storage);
    const orphans = await selectOrphans({ ...pushdown, session }, rule, staged, storages);
    const total = await session.row<{ keys: number; rows: number | null }>(
      `SELECT count(*) AS keys, sum(n) AS "rows" ${orphans}`,
    );
    if (modeOf(contract) === "audit" || total.keys === 0) return void pushdown.counted.set(rule, total.rows ?? 0);
    if (total.keys > MOST_ORPHAN_KEYS) {
      throw new SluiceError(
        "invalid",
        `${formatCount(total.keys)} keys are not in ${labelOf(rule.source)}. A load can route the rows of up to ${formatCount(MOST_ORPHAN_KEYS)} keys that another system lacks.`,
      );
    }
    const listed = await session.rows<{ key: string[] }>(
      `SELECT [${keys.map((_, index) => `k${keys.length + index}`).join(", ")}] AS key ${orphans}`,
    );
    const rows = selectTextRows(
      warehouse,
      listed.map(({ key }, id) => ({ id, cells: key })),
      keys.length,
    );
    const relation = `(SELECT ${asKeys(keys.map((_, index) => `c${index}`))} FROM (${rows}) orphans)`;
    pushdown.lookups.set(rule, { relation, keys: texts, breaksWhen: "found" });
  });
}

export function readyReferences(pushdown: Pushdown, rule: RuleOf<"references">, from: string): Promise<void> {
  return isTable(rule.source) && rule.source.connection === pushdown.source.connection
    ? lookUpNearby(pushdown, rule, rule.source)
    : lookUpElsewhere(pushdown, rule, from);
}
