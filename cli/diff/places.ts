// From a side's name on the command line to where its rows are.
import { existsSync } from "node:fs";
import { findConnection } from "@/cli/client/connections";
import { sourceFrom } from "@/cli/reading";
import type { FilePlace, TablePlace } from "@/lib/engine/diff/request";
import { findFiles, formatByEnding, noFiles } from "@/lib/engine/files/find";
import { ConnectionName } from "@/lib/model/connection";
import { FileSource } from "@/lib/model/contract/source";
import type { SideName } from "@/lib/model/diff/schema";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { Label, Text } from "@/lib/model/fields";
import type { DiffOptions } from "./options";

function filesAt(path: string, table: string | undefined, options: DiffOptions): Pick<FilePlace, "source" | "files"> {
  const source = parseOrExplain(FileSource, sourceFrom(path, { ...options, table }));
  const files = findFiles(source, ".");
  if (files.length === 0) throw noFiles(source, ".");
  if (files[0]?.format === "duckdb" && !table)
    throw new SluiceError("invalid", `${path} is a database. Name its table too, like ${path}:orders.`);
  return { source, files };
}

export async function findPlace(side: SideName, named: string, options: DiffOptions): Promise<TablePlace | FilePlace> {
  const letter = side.toUpperCase();
  // Not quoted, since it may hold a password.
  if (named.includes("://"))
    throw new SluiceError(
      "invalid",
      `${letter} is a URL. Put a warehouse's URL in SLUICE_CONNECTION_WAREHOUSE, and name its table like warehouse:silver.orders.`,
    );
  const label = parseOrExplain(Label, named, letter);
  const condition = (side === "a" ? options.whereA : options.whereB) ?? options.where;
  const place = { label, where: parseOrExplain(Text.optional(), condition, "--where")?.trim() || undefined };
  // The first colon, unless it is a drive's.
  const [, holder, table] = (!existsSync(label) && /^((?:[a-z]:[\\/])?[^:]+):(?![\\/])(.*)$/is.exec(label)) || [];
  if (holder !== undefined && formatByEnding(holder) === "duckdb")
    return { ...place, ...filesAt(holder, table || undefined, options) };
  const connection = ConnectionName.safeParse(holder).data;
  if (!connection) return { ...place, ...filesAt(label, undefined, options) };
  if (!table?.trim())
    throw new SluiceError("invalid", `${label} names no table. Write it like ${connection}:silver.orders.`);
  return { ...place, connection: await findConnection(connection), table: table.trim() };
}
