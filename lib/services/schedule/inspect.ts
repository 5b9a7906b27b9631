// Whether a dataset's file can be run. Only the file on disk ever runs: any ingest token can send a contract's text.
import { dirname } from "node:path";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { noSource } from "@/lib/model/task";
import type { Obstacle } from "@/lib/model/views/schedule";
import { isAllowedPath, realPath } from "@/lib/platform/allowed-folders";
import { type ContractFile, parseContractFile, readAllowedContractText } from "@/lib/platform/contract-file";
import { contractVersion } from "@/lib/platform/contract-version";
import type { Dataset, Schedule } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findContractFile } from "@/lib/services/contracts/file";
import { findEntries, findParsed } from "@/lib/services/contracts/find";

export async function namesOf(datasetId: number): Promise<string[]> {
  return (await db().prisma.alias.findMany({ where: { datasetId } })).map(({ name }) => name);
}

/** Gives the file if it is not the version last read, and throws if it cannot be run. */
export async function readIfChanged({ datasetId, file, table, version }: Schedule): Promise<ContractFile | undefined> {
  const text = readAllowedContractText(file);
  if (contractVersion(text) === version) return undefined;
  const notOurs = new SluiceError("invalid", `${file} is not a valid contract of this dataset.`);
  let parsed: ContractFile;
  try {
    parsed = parseContractFile(file, text, table ?? undefined);
  } catch (error) {
    // A fault quotes the text, and a file that has never been this dataset's contract could hold anything.
    throw version === null ? notOurs : error;
  }
  if ((await namesOf(datasetId)).includes(parsed.contract.dataset)) return parsed;
  throw notOurs;
}

/** Two environments would take each other's deliveries, and publish into one target. */
export async function refuseSharing(name: string, environment: string, file: string): Promise<void> {
  const others = await db().query<{ file: string; environment: string }>(sql`
    SELECT s.file, a.environment FROM "Schedule" s CROSS JOIN "Alias" a
    WHERE s.version IS NOT NULL AND a."datasetId" = s."datasetId" AND a.name = ${name} AND a.environment <> ${environment}`);
  const other = others.find((each) => isAllowedPath(each.file) && realPath(each.file) === realPath(file));
  if (!other) return;
  throw new SluiceError(
    "conflict",
    `${file} already runs in ${other.environment}. Give ${environment} a file of its own, with its own target.`,
  );
}

/** A path may have come from anyone, and people paste these commands. */
function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

function pushCommand(file: string | undefined, environment: string): string {
  const option = environment === DEFAULT_ENVIRONMENT ? "" : ` --environment ${environment}`;
  return `sluice contract push ${file ? shellWord(file) : "CONTRACT"}${option}`;
}

function notAllowed(file: string): Obstacle {
  return {
    type: "notAllowed",
    because: `Its contract, ${file}, is not in a folder that this server may use. Start the server with that folder allowed, or push a copy that is in one.`,
    command: `sluice serve --allow-folder ${shellWord(dirname(file))}`,
  };
}

async function unregistered({ id, environment }: Dataset): Promise<Obstacle> {
  const file = await findContractFile(db(), id);
  if (file && !isAllowedPath(file)) return notAllowed(file);
  const command = pushCommand(file, environment);
  if (file || (await findEntries(db(), id, 1)).length > 0) {
    const because = "The server runs a contract from its file, once an editor has registered that file.";
    return { type: "unregistered", because, command };
  }
  const because = "It has no contract. Draft one with `sluice init`, and register its file with the server.";
  return { type: "noContract", because, command };
}

export async function findObstacle(dataset: Dataset, schedule: Schedule | null): Promise<Obstacle | undefined> {
  if (dataset.sample) return { type: "sample", because: "It is sample data, whose runs are made up.", command: null };
  if (!schedule) return unregistered(dataset);
  if (!isAllowedPath(schedule.file)) return notAllowed(schedule.file);
  try {
    const read = await readIfChanged(schedule);
    if (read) await refuseSharing(read.contract.dataset, dataset.environment, schedule.file);
    const version = schedule.version ?? "";
    const parsed = read ?? (await findParsed(db(), dataset.id, [version])).get(version);
    if (parsed && !parsed.contract.source) throw noSource(schedule.file);
    return undefined;
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    const because = `${error.message} Mend the file, or register another.`;
    return { type: "unusable", because, command: pushCommand(undefined, dataset.environment) };
  }
}
