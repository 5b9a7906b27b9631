// How a dataset's rows get back into it.
import { dirname, resolve } from "node:path";
import { rulesOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { type NamedTable, targetTableOf } from "@/lib/model/contract/sections/target";
import { isTable } from "@/lib/model/contract/source";
import { isSluiceError } from "@/lib/model/errors";
import { isAllowedPath } from "@/lib/platform/allowed-folders";
import { readAllowedContractText } from "@/lib/platform/contract-file";
import { contractVersion } from "@/lib/platform/contract-version";
import { db } from "@/lib/platform/store/current";
import { findConnection } from "@/lib/services/connections/find";
import { findContractFile } from "@/lib/services/contracts/file";
import { findCurrent } from "@/lib/services/contracts/find";

export interface Reachable {
  how: "direct" | "pull";
  because: string;
  contract: Contract;
  version: string;
  /** Set where the server may read the contract's folder and use its connections. */
  base?: string;
  /** One of these is set where it may write the target too. */
  target?: string;
  table?: NamedTable;
  /** False where the rules are in the SQL of a connection that the server may not use. */
  canJudge: boolean;
}

export type Destination = Reachable | { how: "none"; because: string };

const BY_PULL = "so released rows wait for the next `sluice check` of the contract, or `sluice quarantine pull`";

function versionOfFile(path: string): string | undefined {
  try {
    return contractVersion(readAllowedContractText(path));
  } catch (error) {
    if (isSluiceError(error)) return undefined;
    throw error;
  }
}

/** One file can run in several environments, but has one target. It belongs to the dataset that registered it. */
async function isOwnFile(datasetId: number, file: string): Promise<boolean> {
  const registered = await db().prisma.schedule.findFirst({ where: { file, version: { not: null } } });
  if (registered) return registered.datasetId === datasetId;
  return (await db().prisma.contractFile.count({ where: { path: file, datasetId: { not: datasetId } } })) === 0;
}

/** The first connection that a release needs and this server lacks. */
async function firstMissing(contract: Contract): Promise<string | undefined> {
  const referred = rulesOf(contract).flatMap((rule) =>
    rule.test === "references" && rule.action !== "warn" ? rule.source : [],
  );
  const tables = [...(isTable(contract.source) ? [contract.source] : []), targetTableOf(contract), ...referred];
  for (const name of new Set(tables.flatMap((table) => table?.connection ?? []))) {
    const found = await findConnection(name).catch((error: unknown) => {
      if (!isSluiceError(error)) throw error;
    });
    if (!found) return name;
  }
  return undefined;
}

/** Anyone who may send results can send a contract's text, so its paths and connections count only when the file on disk agrees. */
export async function findDestination(datasetId: number): Promise<Destination> {
  const current = await findCurrent(db(), datasetId);
  if (!current) {
    const because =
      "This dataset has no contract to check its rows against. Write one with `sluice init FILE`, name this dataset in it, and run `sluice check`.";
    return { how: "none", because };
  }
  const { contract, version } = current;
  if (contract.quarantine.keep)
    return {
      how: "none",
      because:
        "The contract's quarantine.keep sends only some columns, so these are not whole rows. Mend the delivery and send it again.",
    };
  const file = await findContractFile(db(), datasetId);
  const onDisk = file && versionOfFile(file);
  const missing = onDisk === version ? await firstMissing(contract) : undefined;
  const base = file && onDisk === version && !missing ? dirname(file) : undefined;
  const reachable = { contract, version, base, canJudge: base !== undefined || !isTable(contract.source) };
  const pull = (because: string): Reachable => ({ ...reachable, how: "pull", because });
  if (!contract.target)
    return pull(
      "The contract has no target, so released rows wait until a pipeline pulls them with `sluice quarantine pull --out FOLDER`.",
    );
  if (missing) return pull(`This server has no connection named "${missing}", ${BY_PULL}.`);
  if (onDisk && !base) return pull(`The contract's file has changed since it last ran, ${BY_PULL}.`);
  const { path } = contract.target;
  const table = targetTableOf(contract);
  const target = base && path && resolve(base, path);
  if (!base || (!table && !(target && isAllowedPath(target)))) {
    const what = table ? "contract's file" : "target";
    return pull(`The ${what} is in no folder that this server may use (\`sluice serve --allow-folder\`), ${BY_PULL}.`);
  }
  if (file && !(await isOwnFile(datasetId, file)))
    return pull(`The contract's file also runs in another environment, ${BY_PULL}.`);
  const where = table ? `inserted into ${table.table} on ${table.connection}` : `written to ${path}`;
  return { ...reachable, how: "direct", because: `Released rows are ${where}.`, target, table };
}
