// How a file that has no contract is to be read.
import type { FileSource } from "@/lib/model/contract/source";
import { isSluiceError, SluiceError } from "@/lib/model/errors";

export type ReadingOptions = Pick<FileSource, "table" | "dateFormat" | "decimal" | "encoding">;

/** The reader's messages name a contract's settings, and there is no contract yet. */
export function namingOptions(error: unknown): never {
  if (!isSluiceError(error)) throw error;
  const message = error.message.replace(
    /source\.(table|dateFormat|decimal|encoding)/g,
    (_, name: string) => `--${name.replace("F", "-f")}`,
  );
  throw new SluiceError(error.code, message);
}
