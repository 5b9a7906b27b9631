// Whether a dataset's file can be run. Only the file on disk ever runs: any ingest token can send a contract's text.
import { dirname } from "node:path";
import type { Contract } from "@/lib/model/contract/schema";
import { isTopic } from "@/lib/model/contract/source";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { NEVER_ENDS, requireRunnable } from "@/lib/model/task";
import type { Obstacle } from "@/lib/model/views/schedule";
import { isAllowedPath, realPath } from "@/lib/platform/allowed-folders";
import type { ContractFile } from "@/lib/platform/contract-file";
import type { Dataset, Schedule } from "@/lib/platform/generated/sqlite/client";
import { parseRegistered, readChangedText } from "@/lib/platform/registered-file";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findContractFile } from "@/lib/services/contracts/file";
import { findCurrent, findParsed } from "@/lib/services/contracts/find";
import { covers, findRunners, type Place } from "./runners";

export async function namesOf(datasetId: number): Promise<string[]> {
  return (await db().prisma.alias.findMany({ where: { datasetId } })).map(({ name }) => name);
}

/** Gives the file if it is not the version last read, and throws if it cannot be run. */
export async function readIfChanged(schedule: Schedule): Promise<ContractFile | undefined> {
  const text = readChangedText(schedule);
  return text === undefined ? undefined : parseRegistered(schedule, text, await namesOf(schedule.datasetId));
}

/** What the file held when it was last read. */
export async function findRegistered({ datasetId, version }: Schedule): Promise<Contract | undefined> {
  return version === null ? undefined : (await findParsed(db(), datasetId, [version])).get(version)?.contract;
}

/**
 * Two environments would take each other's deliveries, and publish into one target. Workers that each serve one
 * environment may well have different files at one path.
 */
export async function refuseSharing(name: string, environment: string, file: string): Promise<void> {
  const others = await db().query<Place>(sql`
    SELECT s.file, a.environment FROM "Schedule" s CROSS JOIN "Alias" a
    WHERE s.version IS NOT NULL AND a."datasetId" = s."datasetId" AND a.name = ${name} AND a.environment <> ${environment}`);
  const runners = others.length > 0 ? await findRunners() : [];
  const other = others.find((each) =>
    isAllowedPath(each.file)
      ? realPath(each.file) === realPath(file)
      : each.file === file && runners.some((runner) => covers(runner, each) && covers(runner, { file, environment })),
  );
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

function commandOn(verb: string, file: string | undefined, environment: string): string {
  const option = environment === DEFAULT_ENVIRONMENT ? "" : ` --environment ${environment}`;
  return `sluice ${verb} ${file ? shellWord(file) : "CONTRACT"}${option}`;
}

export function allowCommand(verb: "serve" | "worker", file: string): string {
  return `sluice ${verb} --allow-folder ${shellWord(dirname(file))}`;
}

/** A worker that is only down is no obstacle: the task waits for it. */
async function ifOutOfReach(place: Place): Promise<Obstacle | undefined> {
  const { file } = place;
  if (isAllowedPath(file) || (await findRunners()).some((runner) => covers(runner, place))) return undefined;
  return {
    type: "notAllowed",
    because: `Its contract, ${file}, is not in a folder that this server or a worker may use. Push a copy that is in one, or start a worker or the server with that folder allowed.`,
    command: allowCommand("serve", file),
  };
}

async function unregistered({ id, environment }: Dataset): Promise<Obstacle> {
  const [file, current] = [await findContractFile(db(), id), await findCurrent(db(), id)];
  if (isTopic(current?.contract.source))
    return { type: "topic", because: NEVER_ENDS, command: commandOn("watch", file, environment) };
  const outOfReach = file && (await ifOutOfReach({ file, environment }));
  if (outOfReach) return outOfReach;
  const command = commandOn("contract push", file, environment);
  if (file || current) {
    const because = "Sluice runs a contract from its file, once an editor has registered that file.";
    return { type: "unregistered", because, command };
  }
  const because = "It has no contract. Draft one with `sluice init`, and register its file with the server.";
  return { type: "noContract", because, command };
}

async function requireUsable({ environment }: Dataset, schedule: Schedule): Promise<void> {
  const { file, problem } = schedule;
  const isHere = isAllowedPath(file);
  if (!isHere && problem) throw new SluiceError("invalid", problem);
  const read = isHere ? await readIfChanged(schedule) : undefined;
  if (read) await refuseSharing(read.contract.dataset, environment, file);
  const contract = read?.contract ?? (await findRegistered(schedule));
  if (contract) requireRunnable(file, contract);
}

export async function findObstacle(dataset: Dataset, schedule: Schedule | null): Promise<Obstacle | undefined> {
  const { sample, environment } = dataset;
  if (sample) return { type: "sample", because: "It is sample data, whose runs are made up.", command: null };
  if (!schedule) return unregistered(dataset);
  const outOfReach = await ifOutOfReach({ file: schedule.file, environment });
  if (outOfReach) return outOfReach;
  if (schedule.version === null && !schedule.problem && !isAllowedPath(schedule.file)) {
    const because = `No worker has read ${schedule.file} yet. One that is running does within 15 seconds.`;
    return { type: "unregistered", because, command: commandOn("contract push", schedule.file, environment) };
  }
  try {
    await requireUsable(dataset, schedule);
    return undefined;
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    const because = `${error.message} Mend the file, or register another.`;
    return { type: "unusable", because, command: commandOn("contract push", undefined, environment) };
  }
}
