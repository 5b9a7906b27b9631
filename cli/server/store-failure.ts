import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { Settings } from "@/lib/platform/settings";

/** Words what the system or a driver said while the store was opening. Anything else is a bug, and keeps its stack. */
export function explainStoreFailure(error: NodeJS.ErrnoException, { dataDir }: Settings): Error {
  if (isSluiceError(error)) return error;
  if (error.code === "ERR_INVALID_URL" || error instanceof URIError) {
    return new SluiceError(
      "invalid",
      "SLUICE_DATABASE_URL is not a valid URL. Percent-encode / # ? and % in its password.",
    );
  }
  if ("severity" in error)
    return new SluiceError("unavailable", `Cannot open the store in PostgreSQL: ${error.message}.`);
  if (error.syscall || /SQLITE_|sluice\.db/.test(`${error.code} ${error.message}`)) {
    return new SluiceError("unavailable", `Cannot open the store in ${dataDir}: ${error.message}.`);
  }
  return error;
}
