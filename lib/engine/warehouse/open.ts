import type { Connection, WarehouseEngine } from "@/lib/model/connection";
import { warehouseAddress } from "@/lib/model/warehouse-address";
import type { Connect } from "./connectors/driver";
import { startSession } from "./connectors/session";
import type { Warehouse, WarehouseOptions } from "./warehouse";

/** Loaded on first use, so that a command pays only for the driver that it needs. */
const CONNECTORS: Record<WarehouseEngine, () => Promise<{ connect: Connect }>> = {
  postgresql: () => import("./connectors/postgresql/connect"),
  trino: () => import("./connectors/trino/connect"),
  databricks: () => import("./connectors/databricks/connect"),
};

/** Signs in, so an engine that is down or refuses is found out here. */
export async function openWarehouse({ name, url }: Connection, options: WarehouseOptions): Promise<Warehouse> {
  const address = warehouseAddress(url);
  const { connect } = await CONNECTORS[address.engine]();
  return startSession(name, address, options, connect);
}

export async function withWarehouse<Result>(
  connection: Connection,
  options: WarehouseOptions,
  use: (warehouse: Warehouse) => Promise<Result>,
): Promise<Result> {
  const warehouse = await openWarehouse(connection, options);
  try {
    return await use(warehouse);
  } finally {
    await warehouse.close();
  }
}
