// Reads the files that are registered to be run. A server and a worker both do, each on its own machine.
import { SluiceError } from "@/lib/model/errors";
import type { RegisteredFile } from "@/lib/model/views/workers";
import { type ContractFile, parseContractFile, readAllowedContractText } from "./contract-file";
import { contractVersion } from "./contract-version";

type Registered = Pick<RegisteredFile, "file" | "table" | "version">;

/** `version` is that of the editor's own copy, if they sent one. */
export function readToRegister({ file, table, version }: Registered): ContractFile {
  const text = readAllowedContractText(file);
  if (version !== null && version !== contractVersion(text))
    throw new SluiceError("conflict", `The ${file} that would run is not the same as yours. Copy yours there first.`);
  try {
    return parseContractFile(file, text, table ?? undefined);
  } catch (error) {
    // A fault quotes the text, which only a sender that has it may see.
    if (version !== null) throw error;
    throw new SluiceError("invalid", `${file} is not a valid contract. \`sluice contract push\` on it says why.`);
  }
}

/** Gives nothing while it is the version last read. */
export function readChangedText({ file, version }: Registered): string | undefined {
  const text = readAllowedContractText(file);
  return contractVersion(text) === version ? undefined : text;
}

/** Throws unless it is a contract of the dataset with these names. */
export function parseRegistered({ file, table, version }: Registered, text: string, names: string[]): ContractFile {
  const notOurs = new SluiceError("invalid", `${file} is not a valid contract of this dataset.`);
  let parsed: ContractFile;
  try {
    parsed = parseContractFile(file, text, table ?? undefined);
  } catch (error) {
    // A fault quotes the text, and a file that has never been this dataset's contract could hold anything.
    throw version === null ? notOurs : error;
  }
  if (names.includes(parsed.contract.dataset)) return parsed;
  throw notOurs;
}
