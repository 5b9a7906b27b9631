import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import { readSource } from "@/lib/engine/duckdb/read/source";
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { quoteName } from "@/lib/engine/sql";
import type { Reconciliation } from "@/lib/model/contract/schema";
import { isSluiceError } from "@/lib/model/errors";
import { deliveryColumn } from "./expected";

/** A digest of each delivery's control rows. The file grows every night, so its own time of change says nothing. */
export async function digestControl(
  session: Session,
  against: Reconciliation["against"],
  files: SourceFile[],
  anyDelivery: string,
): Promise<Map<string, string> | undefined> {
  const column = against.delivery ?? "";
  try {
    const table = await readSource(session, {
      source: against,
      files,
      declared: new Map([[column, deliveryColumn(anyDelivery)]]),
      mentioned: [],
    });
    if (table.schema.missing.length > 0) return undefined;
    const row = `concat_ws('|', ${table.columns.map(({ name }) => quoteName(name)).join(", ")})`;
    const digests = await session.rows<{ delivery: string; digest: string }>(`
      SELECT ${DUCKDB.asText(quoteName(column))} AS delivery, md5(string_agg(${row}, '|' ORDER BY ${row})) AS digest FROM ${table.relation} GROUP BY 1`);
    return new Map(digests.map(({ delivery, digest }) => [delivery, digest]));
  } catch (error) {
    // The reconciliation itself reports what is wrong with the file.
    if (isSluiceError(error)) return undefined;
    throw error;
  }
}
