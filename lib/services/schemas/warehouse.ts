import type { CatalogReader } from "@/lib/engine/warehouse/catalog/reader";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { SCHEMA_LIMITS } from "@/lib/model/schemas/vocabulary";
import { findConnection } from "@/lib/services/connections/find";

/** The drivers are loaded only by a server that monitors something. */
export async function withCatalog<Result>(
  connection: string,
  signal: AbortSignal | undefined,
  use: (warehouse: Warehouse, reader: CatalogReader) => Promise<Result>,
): Promise<Result> {
  const { withWarehouse } = await import("@/lib/engine/warehouse/open");
  const { CATALOG_READERS } = await import("@/lib/engine/warehouse/catalog/readers");
  const options = { timeoutMs: SCHEMA_LIMITS.timeoutMs, timezone: "UTC", momentary: true, signal };
  return withWarehouse(await findConnection(connection), options, (warehouse) =>
    use(warehouse, CATALOG_READERS[warehouse.engine]),
  );
}
