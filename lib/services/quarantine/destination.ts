// How a dataset's rows get back into it.
import { dirname, resolve } from "node:path";
import type { Contract } from "@/lib/model/contract/schema";
import { isSluiceError } from "@/lib/model/errors";
import { isAllowedPath } from "@/lib/platform/allowed-folders";
import { readAllowedContractText } from "@/lib/platform/contract-file";
import { contractVersion } from "@/lib/platform/contract-version";
import { db } from "@/lib/platform/store/current";
import { findContractFile } from "@/lib/services/contracts/file";
import { findCurrent } from "@/lib/services/contracts/find";

export interface Reachable {
  how: "direct" | "pull";
  because: string;
  contract: Contract;
  version: string;
  /** Set where the server may read the contract's folder, and write its target. */
  base?: string;
  target?: string;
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

/** Anyone who may send results can send a contract's text, so its paths count only when the file on disk agrees. */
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
  const base = file && onDisk === version ? dirname(file) : undefined;
  const pull = (because: string): Reachable => ({ how: "pull", because, contract, version, base });
  if (!contract.target?.path)
    return pull(
      "The contract has no target, so released rows wait until a pipeline pulls them with `sluice quarantine pull --out FOLDER`.",
    );
  if (onDisk && !base) return pull(`The contract's file has changed since it last ran, ${BY_PULL}.`);
  const target = base && resolve(base, contract.target.path);
  if (!target || !isAllowedPath(target))
    return pull(`The target is in no folder that this server may use (\`sluice serve --allow-folder\`), ${BY_PULL}.`);
  if (file && !(await isOwnFile(datasetId, file)))
    return pull(`The contract's file also runs in another environment, ${BY_PULL}.`);
  return {
    how: "direct",
    because: `Released rows are written to ${contract.target.path}.`,
    contract,
    version,
    base,
    target,
  };
}
