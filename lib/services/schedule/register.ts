// Binds a dataset to the file that the server runs for it. Only an editor can, and later edits are read from the file.
import { isAbsolute, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Actor, may } from "@/lib/model/actor";
import { isTopic } from "@/lib/model/contract/source";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { NEVER_ENDS } from "@/lib/model/task";
import type { ContractReceipt, SentContract } from "@/lib/model/views/contract";
import type { Registration, ScheduleView } from "@/lib/model/views/schedule";
import { isAllowedPath } from "@/lib/platform/allowed-folders";
import { type ContractFile, parseContractFile } from "@/lib/platform/contract-file";
import { contractVersion } from "@/lib/platform/contract-version";
import type { Schedule } from "@/lib/platform/generated/sqlite/client";
import { readToRegister } from "@/lib/platform/registered-file";
import { readSettings } from "@/lib/platform/settings";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { authoriseIn, SYSTEM } from "@/lib/services/authorise";
import { findParsed } from "@/lib/services/contracts/find";
import { recordContract } from "@/lib/services/contracts/record";
import { findDatasetId } from "@/lib/services/datasets/find";
import { subjectOf } from "@/lib/services/datasets/load";
import { changeDatasets } from "@/lib/services/health/refresh";
import { askWorkerForFile } from "@/lib/services/workers/file-requests";
import { settleDue } from "./due";
import { readIfChanged, refuseSharing } from "./inspect";
import { readSchedule } from "./read";
import { findRunners, type Place, readerOf } from "./runners";
import { nextAtOf } from "./slots";

export async function register(
  actor: Actor,
  environment: string,
  file: string,
  read: ContractFile,
  isEdit: boolean,
): Promise<void> {
  const { text, table, contract } = read;
  await refuseSharing(contract.dataset, environment, file);
  const { version } = await recordContract(actor, { text, table, file, environment });
  await changeDatasets(async (changes) => {
    const { tx } = changes;
    const datasetId = await findDatasetId(tx, environment, contract.dataset);
    const before = await tx.prisma.schedule.findUnique({ where: { datasetId } });
    // An editor has registered another file, or none, since the server read this one.
    if (isEdit && before?.file !== file) return;
    const cron = contract.schedule?.cron ?? null;
    const timezone = cron && (contract.schedule?.timezone ?? contract.timezone);
    const isSameTimes = before?.cron === cron && before.timezone === timezone;
    const nextAt = isSameTimes
      ? before.nextAt
      : nextAtOf({ cron, timezone, pausedAt: before?.pausedAt ?? null }, tx.now);
    const data = { file, table: table ?? null, version, cron, timezone, nextAt, problem: null };
    await tx.prisma.schedule.upsert({ where: { datasetId }, create: { datasetId, ...data }, update: data });
    await settleDue(changes, datasetId);
    if (isSameTimes && before.file === file && before.version !== null) return;
    const dataset = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: datasetId } });
    const detail = `${file}, ${cron ? `at ${cron} in ${timezone}` : "with no schedule"}`;
    await audit(tx, actor, "schedule.register", subjectOf(dataset), detail);
  });
}

/** The server reads it if it may, and otherwise asks a worker that may. */
async function readWherever(place: Place, { table, text }: Registration): Promise<ContractFile> {
  const wanted = { file: place.file, table: table ?? null, version: text === undefined ? null : contractVersion(text) };
  const worker = isAllowedPath(place.file) ? undefined : readerOf(await findRunners(), place);
  return worker ? parseContractFile(place.file, await askWorkerForFile(worker, wanted), table) : readToRegister(wanted);
}

export async function registerFile(actor: Actor, input: Registration): Promise<ScheduleView> {
  const environment = authoriseIn(actor, "editor", input.environment);
  if (!isAbsolute(input.file))
    throw new SluiceError("invalid", "file: must be an absolute path on the server or a worker.");
  const file = resolve(input.file);
  const read = await readWherever({ file, environment }, input);
  if (isTopic(read.contract.source)) throw new SluiceError("invalid", `${file}: ${NEVER_ENDS}`);
  await register(actor, environment, file, read, false);
  return readSchedule(actor, { name: read.contract.dataset, environment });
}

/** Takes in an edit of a registered file. One that cannot be used leaves the schedule as it was, so its runs fail aloud. */
export async function followFile(schedule: Schedule, actor = SYSTEM): Promise<void> {
  try {
    const read = await readIfChanged(schedule);
    const dataset = read && (await db().prisma.dataset.findUnique({ where: { id: schedule.datasetId } }));
    if (dataset) await register(actor, dataset.environment, schedule.file, read, true);
  } catch (error) {
    if (!isSluiceError(error)) throw error;
  }
}

export async function followFiles(stopping?: AbortSignal): Promise<void> {
  if (readSettings().allowedFolders.length === 0) return;
  for (const schedule of await db().prisma.schedule.findMany()) {
    if (stopping?.aborted) return;
    await followFile(schedule);
    await nextTurn();
  }
}

/**
 * Records a contract that a check has sent. An editor's also registers its file, while the dataset has none that
 * the server has read: after that a check on a laptop must not move it.
 */
export async function receiveContract(actor: Actor, input: SentContract): Promise<ContractReceipt> {
  const receipt = await recordContract(actor, input);
  if (!input.file || !isAbsolute(input.file) || !may(actor, "editor")) return receipt;
  const environment = authoriseIn(actor, "editor", input.environment);
  const where = { datasetId: await findDatasetId(db(), environment, receipt.dataset) };
  const sent = (await findParsed(db(), where.datasetId, [receipt.version])).get(receipt.version);
  if (isTopic(sent?.contract.source)) return receipt;
  const data = { file: resolve(input.file), table: input.table ?? null };
  let schedule = await db().prisma.schedule.findUnique({ where });
  if (!schedule || (schedule.version === null && schedule.file !== data.file)) {
    schedule = await transact(async ({ prisma }) => {
      await prisma.schedule.updateMany({ where: { ...where, version: null }, data });
      return prisma.schedule.upsert({ where, create: { ...where, ...data }, update: {} });
    });
  }
  if (schedule.file === data.file) await followFile(schedule, actor);
  return receipt;
}
