import { SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { fromOdcs, isOdcs } from "./odcs/convert";
import type { Contract } from "./schema";
import { validateContract } from "./validate";
import { readYaml } from "./yaml";

export { validateContract };

export interface ParsedContract {
  contract: Contract;
  /** What a contract of another standard promises that Sluice cannot check, each with its line. */
  unenforced: string[];
  /** The table that was chosen among several. Given as `table`, it chooses the same again. */
  table?: string;
}

export interface ParseOptions {
  /** The file's name, for messages. */
  name: string;
  /** Which table is meant, in a contract of another standard that describes several. */
  table?: string;
  /** The path of the data, whose name may tell the table. */
  input?: string;
}

/** Reads a Sluice or ODCS contract's text. A fault is named with its line. */
export function parseContract(text: string, options: ParseOptions): ParsedContract {
  const { name } = options;
  if (text.length > LIMITS.contractBytes) {
    throw new SluiceError("too_large", `${name}: a contract can be up to ${describeBytes(LIMITS.contractBytes)}.`);
  }
  const file = readYaml(text, name);
  if (isOdcs(file.value)) return fromOdcs(file, options);
  const result = validateContract(file.value ?? {});
  if ("dataset" in result) return { contract: result, unenforced: [] };
  throw new SluiceError("invalid", file.locate(result));
}
