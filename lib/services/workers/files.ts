// Following the edits of registered files that only workers can read.
import type { Actor } from "@/lib/model/actor";
import { groupBy } from "@/lib/model/collections";
import { isSluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { DONE, type Done } from "@/lib/model/views/common";
import type { FileReport, OneWorker, RegisteredFile, WorkerFiles } from "@/lib/model/views/workers";
import { isAllowedPath } from "@/lib/platform/allowed-folders";
import type { Runner } from "@/lib/platform/generated/sqlite/client";
import { parseRegistered } from "@/lib/platform/registered-file";
import { hashSecret } from "@/lib/platform/secrets";
import { db } from "@/lib/platform/store/current";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { SYSTEM } from "@/lib/services/authorise";
import { findLeases } from "@/lib/services/schedule/leases";
import { register } from "@/lib/services/schedule/register";
import { findRunners, labelOf, readerOf } from "@/lib/services/schedule/runners";
import { findWorker } from "./find";

type Watched = RegisteredFile & { environment: string };

/** A file has one watcher, so that two copies which differ for a moment do not fill its history. */
async function findWatched(worker: Runner, datasetId?: number): Promise<Watched[]> {
  const rows = await db().query<Omit<Watched, "names"> & { name: string }>(sql`
    SELECT s."datasetId", s.file, s."table", s.version, s.problem, a.environment, a.name
    FROM "Schedule" s CROSS JOIN "Alias" a
    WHERE a."datasetId" = s."datasetId" ${datasetId ? sql`AND s."datasetId" = ${datasetId}` : NOTHING}`);
  const runners = await findRunners();
  return [...groupBy(rows, (row) => row.datasetId).values()].flatMap((aliases) => {
    const { name: _name, ...row } = aliases[0] as (typeof rows)[number];
    const isOurs = readerOf(runners, row)?.id === worker.id && !isAllowedPath(row.file);
    return isOurs ? { ...row, names: aliases.map(({ name }) => name) } : [];
  });
}

export async function listWorkerFiles(actor: Actor, input: OneWorker): Promise<WorkerFiles> {
  const files = await findWatched(await findWorker(actor, input));
  return { files, leases: (await findLeases()).map(({ lease }) => hashSecret(lease)) };
}

/** Gives why it could not be taken in, if so. */
async function takeEdit(worker: Runner, watched: Watched, text: string): Promise<string | undefined> {
  try {
    const read = parseRegistered(watched, text, watched.names);
    await register({ ...SYSTEM, name: labelOf(worker) }, watched.environment, watched.file, read, true);
    return undefined;
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    return error.message;
  }
}

/** With neither text nor problem, the file is again the version last read. */
export async function receiveFileReport(actor: Actor, input: FileReport): Promise<Done> {
  const { datasetId, file, text } = input;
  const worker = await findWorker(actor, input);
  const [watched] = await findWatched(worker, datasetId);
  if (watched?.file !== file) return DONE;
  const problem = text === undefined ? input.problem : await takeEdit(worker, watched, text);
  const data = { problem: problem?.slice(0, LIMITS.textLength) ?? null };
  if (data.problem !== watched.problem) await db().prisma.schedule.updateMany({ where: { datasetId, file }, data });
  return DONE;
}
