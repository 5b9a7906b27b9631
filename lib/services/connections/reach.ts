// Signs in, and asks the other system who it is.
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { type Connection, describeUrl, type WarehouseEngine } from "@/lib/model/connection";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { warehouseAddress } from "@/lib/model/warehouse-address";

const LIMIT_SECONDS = 45;

const TLS_WORDS = {
  verified: "with verified TLS",
  unverified: "with TLS whose certificate is not checked",
  off: "without TLS",
};

interface Identity {
  product: string;
  user: string;
  finding: string;
}

async function rowOf(warehouse: Warehouse, sql: string): Promise<string[]> {
  const [row = []] = await warehouse.query(sql);
  return row.map((cell) => cell ?? "");
}

const IDENTIFY: Record<WarehouseEngine, (warehouse: Warehouse, path: string[]) => Promise<Identity>> = {
  async postgresql(warehouse) {
    const [version = "", user = "", database, tables] = await rowOf(
      warehouse,
      `SELECT current_setting('server_version'), current_user, current_database(), count(*)
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
        AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
        AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')`,
    );
    const finding = `It can read ${counted(Number(tables), "table")} in ${database}.`;
    return { product: `PostgreSQL ${version.split(" ")[0]}`, user, finding };
  },
  async trino(warehouse, [catalog, schema]) {
    const [version, user = ""] = await rowOf(warehouse, "SELECT version(), current_user");
    // Trino looks at the session's catalog and schema only when a statement needs them.
    const names = (await warehouse.query(catalog ? "SHOW SCHEMAS" : "SHOW CATALOGS")).flat();
    if (schema && !names.includes(schema.toLowerCase()))
      throw new SluiceError("invalid", `Signed in as ${user}, who sees no schema ${schema} in ${catalog}.`);
    const finding = `It sees ${counted(names.length, catalog ? "schema" : "catalog")}${catalog ? ` in ${catalog}` : ""}.`;
    return { product: `Trino ${version}`, user, finding };
  },
  async databricks(warehouse, [id]) {
    const [user = "", catalog] = await rowOf(warehouse, "SELECT current_user(), current_catalog()");
    return { product: `Databricks warehouse ${id}`, user, finding: `Its catalog is ${catalog}.` };
  },
};

async function reachWarehouse(connection: Connection, signal: AbortSignal): Promise<string> {
  const { withWarehouse } = await import("@/lib/engine/warehouse/open");
  const { engine, path, tls } = warehouseAddress(connection.url);
  const { product, user, finding } = await withWarehouse(
    connection,
    { timeoutMs: 2 * LIMIT_SECONDS * 1000, timezone: "UTC", signal },
    (warehouse) => IDENTIFY[engine](warehouse, path),
  );
  return `Reached ${product} at ${describeUrl(connection.url).host} as ${user}, ${TLS_WORDS[tls]}. ${finding}`;
}

/** Says what it reached, or throws why not. */
export async function reach(connection: Connection): Promise<string> {
  const { engine, host } = describeUrl(connection.url);
  const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  try {
    if (engine !== "kafka") return await reachWarehouse(connection, signal);
    const { describeCluster } = await import("@/lib/engine/kafka/cluster");
    return await describeCluster(connection, signal);
  } catch (error) {
    if (!signal.aborted) {
      if (!isSluiceError(error)) throw error;
      // A draft has no name yet, and a saved one's is beside the outcome.
      throw new SluiceError(
        error.code,
        error.message.replace(/^Connection "\w+" \((.*?)\):/, "Could not connect to $1:"),
      );
    }
    const hint = engine === "databricks" ? " A warehouse that was stopped can take minutes to start." : "";
    throw new SluiceError("unavailable", `${host} did not answer in ${LIMIT_SECONDS} s.${hint}`);
  }
}
