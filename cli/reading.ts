// How a file that has no contract is to be read.
import type { FileSource } from "@/lib/model/contract/source";
import { DateFormat } from "@/lib/model/contract/values";
import { isSluiceError, parseOrExplain, SluiceError } from "@/lib/model/errors";
import { Count } from "@/lib/model/fields";

export interface ReadingOptions
  extends Pick<FileSource, "table" | "dateFormat" | "decimal" | "encoding" | "skip" | "multiline" | "keepTotals"> {
  null?: string[];
}

/** As a contract's `source` would have it. */
export function sourceFrom(path: string, options: ReadingOptions): FileSource {
  const { table, dateFormat, decimal, encoding, skip, multiline, keepTotals, null: nulls } = options;
  parseOrExplain(DateFormat.optional(), dateFormat, "--date-format");
  parseOrExplain(Count.optional(), skip, "--skip");
  return { path, table, dateFormat, decimal, encoding, skip, multiline, keepTotals, nulls };
}

/** The reader's messages name a contract's settings, and there is no contract yet. */
export function namingOptions(error: unknown): never {
  if (!isSluiceError(error)) throw error;
  const message = error.message.replace(
    /source\.(table|dateFormat|decimal|encoding|multiline)(: true)?/g,
    (_, name: string) => `--${name.replace("F", "-f")}`,
  );
  throw new SluiceError(error.code, message);
}
