import { type FileSource, isFile } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { formatByEnding } from "./files/find";
import type { CheckRequest } from "./request";

/** A file given by hand is read with the contract's settings, but its own ending says what it is. */
export function sourceOf({
  contract: { source, dataset },
  input,
}: Pick<CheckRequest, "contract" | "input">): FileSource {
  if (!input) {
    if (isFile(source)) return source;
    if (source?.topic)
      throw new SluiceError(
        "invalid",
        "The contract's source is a topic, which `sluice watch` checks. To try its rules on a file, use --input.",
      );
    if (source)
      throw new SluiceError(
        "invalid",
        "This needs files, and the contract's source is a table on a connection. Name a file with --input.",
      );
    throw new SluiceError("invalid", "The contract has no source. Add one, or name a file with --input.");
  }
  const format = formatByEnding(input);
  const table = format === "duckdb" ? (source?.table ?? dataset.split(".").at(-1)) : undefined;
  const { connection: _, ...settings } = source ?? {};
  return { ...settings, path: input, table, format: format ? undefined : source?.format };
}
