import type { Cell, Warehouse } from "@/lib/engine/warehouse/warehouse";
import { groupBy } from "@/lib/model/collections";
import { formatCompact } from "@/lib/model/format";
import type { Described } from "@/lib/model/schemas/state";
import { LOG_LENGTH, type LogEntry, readDeltaLog, readIcebergLog } from "./commit-logs";
import {
  type Answer,
  attempt,
  type Before,
  type CatalogReader,
  type Listing,
  quotePath,
  type SchemaPath,
  selectEach,
} from "./reader";
import { probeViews, sourcesFromPlan } from "./views";

/** Each table is some stages of the statement, and Trino allows 150. */
const TABLES_PER_STATEMENT = 10;
const LARGEST_SCAN_ROWS = 100_000_000;
const SMALL_ROWS = 1_000_000;

interface LogFormat {
  select(tag: string, metadata: (suffix: string) => string): string;
  read: typeof readDeltaLog;
}

/** By connector. After a rollback, Iceberg's newest snapshot is not its current one. */
const LOGS: Record<string, LogFormat> = {
  iceberg: {
    select: (tag, metadata) => `
      SELECT ${tag}, snapshot_id, CAST(to_unixtime(committed_at) * 1000 AS bigint), operation, json_format(CAST(summary AS json))
      FROM ${metadata("snapshots")} WHERE snapshot_id IN (SELECT snapshot_id FROM ${metadata("history")} WHERE is_current_ancestor)
      ORDER BY committed_at DESC LIMIT ${LOG_LENGTH}`,
    read: readIcebergLog,
  },
  delta_lake: {
    select: (tag, metadata) => `
      SELECT ${tag}, version, CAST(to_unixtime("timestamp") * 1000 AS bigint), operation, '{}'
      FROM ${metadata("history")} ORDER BY version DESC LIMIT ${LOG_LENGTH}`,
    read: readDeltaLog,
  },
};

function entriesOf(rows: Cell[][]): LogEntry[] {
  return rows
    .map(([id, at, operation, metrics]) => ({
      id: id ?? "",
      at: Number(at),
      operation: operation ?? "",
      metrics: JSON.parse(metrics ?? "{}"),
    }))
    .sort((a, b) => a.at - b.at);
}

/** Statistics are as old as the last ANALYZE and do not say when that was, so they only tell what a scan would cost. */
async function weigh(warehouse: Warehouse, table: string): Promise<Answer> {
  const statistics = await attempt(warehouse, `SHOW STATS FOR ${table}`);
  const guess = statistics instanceof Error ? null : statistics.find(([column]) => column === null)?.[4];
  if (guess == null) return {};
  if (Number(guess) <= LARGEST_SCAN_ROWS) return { isSmall: Number(guess) <= SMALL_ROWS };
  return { unscannable: `Its statistics guess at ${formatCompact(Number(guess))} rows, which is too many to scan.` };
}

interface IoPlan {
  inputTableColumnInfos: { table: { catalog: string; schemaTable: { schema: string; table: string } } }[];
}

/** It names the tables that are read in the end, and no view between. */
function tablesInPlan(plan: string): string[] {
  const { inputTableColumnInfos }: IoPlan = JSON.parse(plan);
  return inputTableColumnInfos.map(({ table: { catalog, schemaTable } }) =>
    [catalog, schemaTable.schema, schemaTable.table].join("."),
  );
}

function explainReading(from: string): string {
  return `EXPLAIN (TYPE IO, FORMAT JSON) SELECT * FROM ${from}`;
}

/** Trino reads a materialized view from its sources until it is refreshed, and again after its grace period. */
async function runsItsQuery(warehouse: Warehouse, view: string, { sources }: Answer): Promise<boolean> {
  const plan = await attempt(warehouse, explainReading(view));
  return !(plan instanceof Error) && tablesInPlan(plan.flat().join("")).some((name) => sources?.names.includes(name));
}

async function askTables(
  warehouse: Warehouse,
  schema: SchemaPath,
  format: LogFormat | undefined,
  tables: Described[],
  beforeOf: (name: string) => Before,
): Promise<Map<string, Answer>> {
  const logs =
    format &&
    (await selectEach(
      warehouse,
      tables.filter(({ kind }) => kind === "table"),
      TABLES_PER_STATEMENT,
      ({ name }, tag) => format.select(tag, (suffix) => quotePath(warehouse, ...schema, `${name}$${suffix}`)),
    ));
  const answers = new Map<string, Answer>();
  for (const table of tables) {
    const [log, { measure }] = [logs?.get(table), beforeOf(table.name)];
    const answer = format && Array.isArray(log) ? format.read(entriesOf(log), measure) : {};
    // A table that was scanned in time before needs no weighing, and Delta counts from its files' metadata.
    const isWeighed = !answer.exact && measure?.method !== "scan" && (format !== LOGS.delta_lake || !answer.proof);
    const weight = isWeighed ? await weigh(warehouse, quotePath(warehouse, ...schema, table.name)) : {};
    answers.set(table.name, { ...answer, ...weight });
  }
  return answers;
}

async function listTables(warehouse: Warehouse, schema: SchemaPath): Promise<Listing> {
  const [catalog, name] = schema.map(warehouse.dialect.quoteText);
  const from = (view: string): string =>
    `FROM ${quotePath(warehouse, schema[0], "information_schema", view)} WHERE table_schema = ${name}`;
  const listed = await warehouse.query(`
    SELECT 'table', table_name, NULL ${from("tables")}
    UNION ALL SELECT 'view', table_name, view_definition ${from("views")}
    UNION ALL SELECT 'materialized view', name, definition FROM system.metadata.materialized_views
      WHERE catalog_name = ${catalog} AND schema_name = ${name}
    UNION ALL SELECT 'connector', connector_name, NULL FROM system.metadata.catalogs WHERE catalog_name = ${catalog}`);
  const columns = groupBy(
    await warehouse.query(`SELECT table_name, column_name, data_type ${from("columns")} ORDER BY ordinal_position`),
    ([table]) => table,
  );
  const of = (kind: string): Map<string, string> =>
    new Map(listed.filter(([each]) => each === kind).map(([, table, text]) => [table ?? "", text ?? ""]));
  const [views, materialized, [connector = ""]] = [of("view"), of("materialized view"), of("connector").keys()];
  return {
    tables: [...new Set([...of("table").keys(), ...materialized.keys()])].map((table) => ({
      name: table,
      kind: materialized.has(table) ? "materialized view" : views.has(table) ? "view" : "table",
      columns: (columns.get(table) ?? []).map(([, column, type]) => [column ?? "", type ?? ""]),
    })),
    async ask(tables, beforeOf) {
      const [virtual, stored] = [
        tables.filter(({ kind }) => kind === "view"),
        tables.filter(({ kind }) => kind !== "view"),
      ];
      const answers = new Map([
        ...(await askTables(warehouse, schema, LOGS[connector], stored, beforeOf)),
        ...(await probeViews(warehouse, schema, virtual)),
      ]);
      for (const [table, answer] of answers) {
        const text = materialized.get(table) ?? views.get(table);
        if (text === undefined) continue;
        // A plan of a fresh materialized view would name only the table that stores it.
        const query = materialized.has(table) ? `(${text})` : quotePath(warehouse, ...schema, table);
        answer.sources = await sourcesFromPlan(
          warehouse,
          text,
          beforeOf(table).sources,
          explainReading(query),
          tablesInPlan,
        );
        if (materialized.has(table) && (await runsItsQuery(warehouse, quotePath(warehouse, ...schema, table), answer)))
          answer.unscannable = "It is not refreshed, so counting it would run its query.";
      }
      return answers;
    },
  };
}

/** Catalog by catalog, so that one whose own server is down does not hide the others. */
async function listSchemas(warehouse: Warehouse): Promise<SchemaPath[]> {
  const catalogs = await warehouse.query(
    "SELECT catalog_name FROM system.metadata.catalogs WHERE connector_name NOT IN ('system', 'jmx')",
  );
  const found = await selectEach(
    warehouse,
    catalogs.map(([catalog]) => catalog ?? ""),
    TABLES_PER_STATEMENT,
    (
      catalog,
      tag,
    ) => `SELECT ${tag}, schema_name FROM ${quotePath(warehouse, catalog, "information_schema", "schemata")}
      WHERE schema_name <> 'information_schema'`,
  );
  return [...found].flatMap(([catalog, rows]) =>
    rows instanceof Error ? [] : rows.map(([schema]): SchemaPath => [catalog, schema ?? ""]),
  );
}

export const TRINO_CATALOG: CatalogReader = {
  listSchemas,
  listTables,
  tablesPerAsk: 50,
  scansPerStatement: TABLES_PER_STATEMENT,
};
