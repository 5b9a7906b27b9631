import { existsSync, readFileSync, statSync } from "node:fs";
import { type ParsedContract, parseContract } from "@/lib/model/contract/parse";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { requireAllowedPath } from "./allowed-folders";
import { decodeText } from "./body";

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

function readContractText(path: string): string {
  try {
    return readText(path);
  } catch (error) {
    throw new SluiceError(isSluiceError(error) ? error.code : "invalid", `${path}: ${(error as Error).message}`);
  }
}

/** For the server, which must also not wait on a pipe. */
export function readAllowedContractText(path: string): string {
  requireAllowedPath(path);
  if (existsSync(path) && !statSync(path).isFile()) throw new SluiceError("invalid", `${path}: It is not a file.`);
  return readContractText(path);
}

export function parseContractFile(path: string, text: string, table: string | undefined, input?: string): ContractFile {
  return { text, ...parseContract(text, { name: path, table, input }) };
}

export function readContractFile(path: string, table: string | undefined, input?: string): ContractFile {
  return parseContractFile(path, readContractText(path), table, input);
}
