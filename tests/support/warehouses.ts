// The real engines that `npm run test:services` starts.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import { withWarehouse } from "@/lib/engine/warehouse/open";

export const OPTIONS = { timeoutMs: 120_000, timezone: "UTC" };

const VARIABLES = {
  postgresql: "SLUICE_TEST_POSTGRES_URL",
  trino: "SLUICE_TEST_TRINO_URL",
  databricks: "SLUICE_TEST_DATABRICKS_URL",
};

export const ENGINES = ["postgresql", "trino", "databricks"] as const;

/** For a suite of many statements, which take seconds on Trino and Spark. */
export const longOnLakehouse = (engine) => ({ tags: engine === "postgresql" ? [] : ["long"] });

/** Named after its engine. Trino has the catalogs tpch, memory, iceberg, and postgresql (the test database). */
export function connectionTo(engine) {
  const url = process.env[VARIABLES[engine]];
  if (!url) throw new Error(`${VARIABLES[engine]} is not set. Run this with npm run test:services.`);
  return { name: engine, url };
}

/** A `FindConnection` for connections named after their engines. */
export const findTestConnection = async (name) => connectionTo(name);

/** Types that an engine spells its own way. `timestamp` has no zone, and `timestamptz` has one. */
const TYPES = {
  postgresql: { double: "double precision" },
  trino: { text: "varchar", timestamp: "timestamp(6)", timestamptz: "timestamp(6) with time zone" },
  databricks: { text: "string", timestamp: "timestamp_ntz", timestamptz: "timestamp" },
};

/**
 * A schema with a random name, which is there from `open` to `drop`. On Trino it is in the memory catalog, which only
 * appends: `{ catalog: "iceberg" }` also updates, deletes and merges.
 */
export function scratchSchema(engine, { catalog = "memory" } = {}) {
  const schema = `${engine === "trino" ? `${catalog}.` : ""}test_${randomUUID().replaceAll("-", "").slice(0, 12)}`;
  const writing = (use) => withWarehouse(connectionTo(engine), { ...OPTIONS, writable: true }, use);
  /** Runs statements that may write, and gives the last one's rows. */
  const run = (...statements) =>
    writing(async (warehouse) => {
      let rows;
      for (const statement of statements) rows = await warehouse.query(statement);
      return rows;
    });
  return {
    engine,
    schema,
    run,
    get connection() {
      return connectionTo(engine);
    },
    /** `create("orders", { id: "bigint", note: "text" }, [[1, "a"], ["9007199254740993", null]])` gives the table's full name. */
    create: (name, columns: Record<string, string>, rows = []) =>
      writing(async ({ query, dialect: { quoteName, quoteText } }) => {
        const table = `${schema}.${quoteName(name)}`;
        const types = Object.values(columns).map((type) => TYPES[engine][type] ?? type);
        const declared = Object.keys(columns).map((column, index) => `${quoteName(column)} ${types[index]}`);
        await query(`CREATE TABLE ${table} (${declared})`);
        const literal = (value, index) =>
          `CAST(${value === null ? "NULL" : quoteText(String(value))} AS ${types[index]})`;
        if (rows.length > 0) await query(`INSERT INTO ${table} VALUES ${rows.map((row) => `(${row.map(literal)})`)}`);
        return `${schema}.${name}`;
      }),
    open: () => run(`CREATE SCHEMA ${schema}`),
    drop: () => run(`DROP SCHEMA IF EXISTS ${schema} CASCADE`),
  };
}

/** A scratch schema for the tests of this file or `describe`. */
export function withScratchSchema(engine, options?) {
  const scratch = scratchSchema(engine, options);
  beforeAll(async () => void (await scratch.open()));
  afterAll(async () => void (await scratch.drop()));
  return scratch;
}
