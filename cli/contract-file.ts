import { readFileSync, statSync } from "node:fs";
import { type ParsedContract, parseContract } from "@/lib/model/contract/parse";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { decodeText } from "@/lib/platform/body";

export interface ContractFile extends ParsedContract {
  text: string;
}

function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new SluiceError("not_found", "There is no such file.");
  if (stats.size > LIMITS.contractBytes)
    throw new SluiceError("too_large", `A contract can be up to ${describeBytes(LIMITS.contractBytes)}.`);
  return decodeText(readFileSync(path));
}

export function readContractFile(path: string, table: string | undefined, input?: string): ContractFile {
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    throw new SluiceError(isSluiceError(error) ? error.code : "invalid", `${path}: ${(error as Error).message}`);
  }
  return { text, ...parseContract(text, { name: path, table, input }) };
}
