import type { WarehouseEngine } from "@/lib/model/connection";
import { DATABRICKS_CATALOG } from "./databricks";
import { POSTGRESQL_CATALOG } from "./postgresql";
import type { CatalogReader } from "./reader";
import { TRINO_CATALOG } from "./trino";

export const CATALOG_READERS: Record<WarehouseEngine, CatalogReader> = {
  postgresql: POSTGRESQL_CATALOG,
  trino: TRINO_CATALOG,
  databricks: DATABRICKS_CATALOG,
};
