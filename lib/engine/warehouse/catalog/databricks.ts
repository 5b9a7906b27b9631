import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { groupBy, known } from "@/lib/model/collections";
import type { Described, Measure } from "@/lib/model/schemas/state";
import { isVirtual, type TableKind } from "@/lib/model/schemas/vocabulary";
import { LOG_LENGTH, readDeltaLog } from "./commit-logs";
import { type Answer, attempt, type CatalogReader, type Listing, ownFault, quotePath, type SchemaPath } from "./reader";
import { probeViews, sourcesFromPlan } from "./views";

/** These are outside Unity Catalog, and have no information_schema. */
const METASTORES = new Set(["hive_metastore", "spark_catalog"]);
const KINDS: Record<string, TableKind> = {
  VIEW: "view",
  METRIC_VIEW: "view",
  MATERIALIZED_VIEW: "materialized view",
  FOREIGN: "foreign table",
};
/** The places of columns in the answer to DESCRIBE HISTORY. */
const HISTORY = { version: 0, timestamp: 1, operation: 4, metrics: 12 } as const;

interface Entry extends Described {
  /** A view's text, or whatever else differs when that does. */
  definition: string;
  mayHaveLog: boolean;
}

/** `last_altered` is of no use here: it follows changes of the definition, and not every write. */
async function listInUnity(warehouse: Warehouse, [catalog, schema]: SchemaPath): Promise<Entry[]> {
  const from = (view: string): string =>
    `FROM ${quotePath(warehouse, catalog, "information_schema", view)} WHERE table_schema = ${warehouse.dialect.quoteText(schema)}`;
  const tables = await warehouse.query(
    `SELECT table_name, table_type, data_source_format, comment, last_altered ${from("tables")}`,
  );
  const columns = groupBy(
    await warehouse.query(
      `SELECT table_name, column_name, full_data_type ${from("columns")} ORDER BY ordinal_position`,
    ),
    ([table]) => table,
  );
  return tables.map(([name, type, format, comment, alteredAt]) => ({
    name: name ?? "",
    kind: KINDS[type ?? ""] ?? "table",
    description: comment ?? undefined,
    columns: (columns.get(name) ?? []).map(([, column, columnType]) => [column ?? "", columnType ?? ""]),
    definition: alteredAt ?? "",
    mayHaveLog: format === "DELTA" || type === "STREAMING_TABLE",
  }));
}

/** A table's `information` is lines of "Key: value". */
function readInformation(name: string, information: string): Entry {
  const field = (key: string): string | undefined => new RegExp(`^${key}: (.*)$`, "m").exec(information)?.[1];
  const isView = field("Type") === "VIEW";
  const mayHaveLog = field("Provider")?.toLowerCase() === "delta";
  const kind = isView ? "view" : "table";
  return { name, kind, description: field("Comment"), columns: [], definition: information, mayHaveLog };
}

async function listInMetastore(warehouse: Warehouse, schema: SchemaPath): Promise<Entry[]> {
  if (!(await schemasIn(warehouse, schema[0])).some(([, name]) => name === schema[1])) return [];
  const rows = await warehouse.query(`SHOW TABLE EXTENDED IN ${quotePath(warehouse, ...schema)} LIKE '*'`);
  const entries = rows
    .filter(([, , isTemporary]) => isTemporary !== "true")
    .map(([, name, , information]) => readInformation(name ?? "", information ?? ""));
  // The metastore has neither a Delta table's columns nor the whole of a nested type.
  for (const entry of entries) {
    const select = `SELECT * FROM ${quotePath(warehouse, ...schema, entry.name)}`;
    const columns = await warehouse.describe(select).catch(ownFault);
    entry.columns = columns instanceof Error ? [] : columns.map(({ name, storage }) => [name, storage]);
  }
  return entries;
}

/** DESCRIBE DETAIL would be shorter, but it has no row count, and its `lastModified` moves with OPTIMIZE. */
async function askLog(warehouse: Warehouse, table: string, before: Measure | undefined): Promise<Answer> {
  const rows = await attempt(warehouse, `DESCRIBE HISTORY ${table} LIMIT ${LOG_LENGTH}`);
  if (rows instanceof Error) return {};
  const log = rows.map((row) => ({
    id: row[HISTORY.version] ?? "",
    at: Date.parse(row[HISTORY.timestamp] ?? ""),
    operation: row[HISTORY.operation] ?? "",
    metrics: JSON.parse(row[HISTORY.metrics] ?? "{}"),
  }));
  // Delta answers count(*) from its log, without reading the files.
  return { ...readDeltaLog(log.toReversed(), before), isSmall: true };
}

/** In the analysed plan each table or view is an alias of three parts. The first is the view, and its sources are next below. */
export function sourcesInPlan(plan: string): string[] {
  const analysed = plan.split(/^== .* ==$/m)[2] ?? "";
  const aliases = [...analysed.matchAll(/^([ :+-]*)SubqueryAlias ([^.\n]+\.[^.\n]+\.[^.\n]+)$/gm)].slice(1);
  const names: string[] = [];
  let end = 0;
  for (const { 1: indent = "", 2: name = "", index } of aliases) {
    if (index < end) continue;
    names.push(name);
    // What is indented below it is that source's own definition.
    const below = new RegExp(`[^\\n]*(\\n[ :+-]{${indent.length + 1}}[^\\n]*)*`, "y");
    below.lastIndex = index;
    end = index + (below.exec(analysed)?.[0].length ?? 0);
  }
  return names;
}

async function listTables(warehouse: Warehouse, schema: SchemaPath): Promise<Listing> {
  const entries = await (METASTORES.has(schema[0]) ? listInMetastore : listInUnity)(warehouse, schema);
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  return {
    tables: entries.map(({ name, kind, description, columns }) => ({ name, kind, description, columns })),
    async ask(tables, beforeOf) {
      const virtual = tables.filter(({ kind }) => isVirtual(kind));
      const answers = await probeViews(warehouse, schema, virtual);
      for (const { name, kind } of tables) {
        const [{ definition, mayHaveLog }, { measure, sources }] = [known(byName, name), beforeOf(name)];
        const table = quotePath(warehouse, ...schema, name);
        const answer = answers.get(name) ?? (mayHaveLog ? await askLog(warehouse, table, measure) : {});
        if (kind === "view") {
          const explain = `EXPLAIN EXTENDED SELECT * FROM ${table}`;
          answer.sources = answer.refusal
            ? sources
            : await sourcesFromPlan(warehouse, definition, sources, explain, sourcesInPlan);
        }
        answers.set(name, answer);
      }
      return answers;
    },
  };
}

async function schemasIn(warehouse: Warehouse, catalog: string): Promise<SchemaPath[]> {
  const rows = await warehouse.query(`SHOW SCHEMAS IN ${quotePath(warehouse, catalog)}`);
  return rows.map(([name]): SchemaPath => [catalog, name?.replace(/^`(.*)`$/, "$1") ?? ""]);
}

async function listSchemas(warehouse: Warehouse): Promise<SchemaPath[]> {
  const schemas: SchemaPath[] = [];
  for (const [catalog] of await warehouse.query("SHOW CATALOGS")) {
    const found = catalog === "system" ? [] : await schemasIn(warehouse, catalog ?? "").catch(ownFault);
    if (!(found instanceof Error)) schemas.push(...found.filter(([, name]) => name !== "information_schema"));
  }
  return schemas;
}

export const DATABRICKS_CATALOG: CatalogReader = { listSchemas, listTables, tablesPerAsk: 20, scansPerStatement: 20 };
