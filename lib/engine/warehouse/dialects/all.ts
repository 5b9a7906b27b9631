import type { WarehouseEngine } from "@/lib/model/connection";
import { DATABRICKS } from "./databricks";
import type { WarehouseDialect } from "./dialect";
import { POSTGRESQL } from "./postgresql";
import { TRINO } from "./trino";

export const DIALECTS: Record<WarehouseEngine, WarehouseDialect> = {
  postgresql: POSTGRESQL,
  trino: TRINO,
  databricks: DATABRICKS,
};
