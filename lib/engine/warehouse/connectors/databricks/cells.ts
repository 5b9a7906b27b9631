import { floatText, hexOfBase64, isoTime, type Respell } from "@/lib/engine/warehouse/connectors/cells";
import type { WarehouseColumn } from "@/lib/engine/warehouse/warehouse";

/** The API's own texts stop at milliseconds, and may give a decimal an exponent. */
function exactly(name: string, { family, storage }: WarehouseColumn): string {
  if (storage === "timestamp") return `date_format(${name}, 'yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX')`;
  return family === "timestamp" || family === "decimal" ? `CAST(${name} AS string)` : name;
}

/** Spark keeps the order of a subquery that is only projected. */
export function selectExactly(select: string, columns: WarehouseColumn[]): string {
  const names = columns.map((_, index) => `c${index}`);
  return `SELECT ${columns.map((column, index) => exactly(`c${index}`, column))} FROM (${select}\n) AS answer (${names})`;
}

export function spellingOf({ family, storage }: WarehouseColumn): Respell | undefined {
  if (family === "timestamp") return isoTime;
  if (family === "float") return floatText;
  return storage === "binary" ? hexOfBase64 : undefined;
}
