// What writing a batch takes on each engine.
import { setTimeout as sleep } from "node:timers/promises";
import { type Cell, troubleOf, type Warehouse, type WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import type { WarehouseEngine } from "@/lib/model/connection";

export interface Writing {
  /** After so many statements have failed, rows that fail together are refused together. */
  mostFailures: number;
  /** The value of a column's type, from a `Cell`. */
  fromText(text: string, column: WarehouseColumn, warehouse: Warehouse): string;
  /** Its answer starts with the number of rows written, where the engine gives one. */
  insert(table: string, columns: string, select: string): string;
  /** The names of the columns that the engine works out itself. */
  generated?(warehouse: Warehouse, table: string): Promise<Cell[]>;
  /** Runs `work` once no earlier delivery to the table can still be writing. Statements carry `tag`. */
  alone<Result>(warehouse: Warehouse, table: string, tag: string, work: () => Promise<Result>): Promise<Result>;
  /** Runs a statement that may fail without spoiling what was done before it. */
  attempt(warehouse: Warehouse, sql: string): Promise<Cell[][]>;
}

const cast = (text: string, { storage }: WarehouseColumn): string => `CAST(${text} AS ${storage})`;
const insert: Writing["insert"] = (table, columns, select) => `INSERT INTO ${table} (${columns}) ${select}`;
const attempt: Writing["attempt"] = (warehouse, sql) => warehouse.query(sql);

const POSTGRESQL: Writing = {
  mostFailures: 5000,
  fromText: cast,
  insert: (table, columns, select) =>
    `WITH written AS (INSERT INTO ${table} (${columns}) OVERRIDING SYSTEM VALUE ${select} RETURNING 1) SELECT count(*) FROM written`,
  async generated({ query, dialect }, table) {
    const names = await query(
      `SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = to_regclass(${dialect.quoteText(table)}) AND attgenerated <> ''`,
    );
    return names.flat();
  },
  // One transaction, which a failure or a kill rolls back by ending the session.
  async alone({ query, dialect }, table, _tag, work) {
    await query("BEGIN ISOLATION LEVEL READ COMMITTED");
    await query(
      `SELECT pg_advisory_xact_lock(hashtext('sluice'), hashtext(CAST(to_regclass(${dialect.quoteText(table)}) AS text)))`,
    );
    await query("SET CONSTRAINTS ALL IMMEDIATE");
    const result = await work();
    await query("COMMIT");
    return result;
  },
  async attempt({ query }, sql) {
    await query("SAVEPOINT attempt");
    try {
      const answer = await query(sql);
      await query("RELEASE attempt");
      return answer;
    } catch (error) {
      if (troubleOf(error) === "statement") await query("ROLLBACK TO attempt");
      throw error;
    }
  },
};

const TRINO: Writing = {
  mostFailures: 100,
  fromText(text, column) {
    if (column.storage === "varbinary") return `from_hex(substr(${text}, 3))`;
    return cast(/^(array|map|row|json)\b/.test(column.storage) ? `json_parse(${text})` : text, column);
  },
  insert,
  // The statement of a client that was killed runs on, and may commit after the retry has looked.
  async alone({ query, dialect }, _table, tag, work) {
    const running = `SELECT query_id FROM system.runtime.queries
      WHERE state NOT IN ('FINISHED', 'FAILED') AND starts_with(query, 'INSERT') AND strpos(query, ${dialect.quoteText(tag)}) > 0`;
    for (let ids = await query(running); ids.length > 0; ids = await query(running)) {
      // It may have ended meanwhile, or not be ours to stop. Then it is waited for.
      for (const [id] of ids)
        await query(
          `CALL system.runtime.kill_query(${dialect.quoteText(id ?? "")}, 'Sluice is delivering this batch again')`,
        ).catch(() => undefined);
      await sleep(500);
    }
    return work();
  },
  attempt,
};

const DATABRICKS: Writing = {
  mostFailures: 100,
  fromText(text, column, { dialect }) {
    if (column.storage === "binary") return `unhex(substr(${text}, 3))`;
    if (column.storage === "variant") return `parse_json(${text})`;
    return /^(array|map|struct)</.test(column.storage)
      ? `from_json(${text}, ${dialect.quoteText(column.storage)}, map('mode', 'FAILFAST'))`
      : cast(text, column);
  },
  insert,
  // Delta refuses the later of two inserts that each read the table before the other wrote.
  alone: (_warehouse, _table, _tag, work) => work(),
  attempt,
};

export const WRITING: Record<WarehouseEngine, Writing> = {
  postgresql: POSTGRESQL,
  trino: TRINO,
  databricks: DATABRICKS,
};
