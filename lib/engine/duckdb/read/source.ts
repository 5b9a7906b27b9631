import { QueryError, type Session } from "@/lib/engine/duckdb/session";
import { SluiceError } from "@/lib/model/errors";
import { readStored } from "./stored";
import type { ReadRequest, Table } from "./table";
import { readText } from "./text";

/** Reads any source. One that cannot be read, or only by guessing, is refused with the cause. */
export async function readSource(session: Session, request: ReadRequest): Promise<Table> {
  const { files } = request;
  const kinds = new Set(files.map(({ format }) => (format === "parquet" || format === "duckdb" ? format : "text")));
  const label = files.length === 1 ? files[0]?.name : request.source.path;
  if (kinds.size > 1) throw new SluiceError("invalid", `${label} matches files of different formats. Narrow the path.`);
  if (kinds.has("duckdb") && files.length > 1)
    throw new SluiceError("invalid", `${label} matches several databases. Name one.`);
  try {
    return await (kinds.has("text") ? readText : readStored)(session, request);
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall || code?.startsWith("Z_")) throw new SluiceError("invalid", `${label} cannot be read: ${message}.`);
    if (!(error instanceof QueryError)) throw error;
    // An error about the file as a whole quotes none of its rows.
    const detail = /^(IO|Serialization) Error/.test(error.unsafeDetail) ? error.unsafeDetail : error.message;
    throw new SluiceError("invalid", `${label} cannot be read. ${detail}`);
  }
}
