import { isDeepStrictEqual } from "node:util";
import type { Actor } from "@/lib/model/actor";
import { chunksOf, known } from "@/lib/model/collections";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { PROFILE_LIMITS } from "@/lib/model/limits";
import { isConsumerKey } from "@/lib/model/names";
import { maskProfile } from "@/lib/model/profile/mask";
import { type Part, type ReceivedProfile, type Segments, SentProfile } from "@/lib/model/profile/schema";
import type { InEnvironment } from "@/lib/model/views/common";
import type { ProfileReceipt } from "@/lib/model/views/profiles";
import { readJsonObject } from "@/lib/platform/body";
import type { Db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseIn } from "@/lib/services/authorise";
import { changeDatasets } from "@/lib/services/health/refresh";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { resolveNames } from "@/lib/services/ingest/names";
import { settleDriftApart } from "./compare";
import { pruneProfiles } from "./prune";
import { addColumns, findCleared, findProfiles, listSegments, loadWhole, placeColumns, type Stored } from "./stored";

const COLUMNS_PER_TRANSACTION = 200;

/** Values count only where both sides have them, since a mask may have changed in between. */
function isSameData(a: Part, b: Part): boolean {
  if (a.rows !== b.rows || a.columns.length !== b.columns.length) return false;
  return a.columns.every(({ values, ...counts }, index) => {
    const { values: others, ...otherCounts } = b.columns[index] ?? {};
    return (
      isDeepStrictEqual(counts, otherCounts) &&
      (!values || !others || JSON.stringify(values) === JSON.stringify(others))
    );
  });
}

/** The stored profile that this one is made again of: one of the same delivery, or the last one if nothing changed. */
async function findTwin(db: Db, history: Stored[], sent: ReceivedProfile): Promise<{ twin?: Stored; isSame: boolean }> {
  const named =
    history.find(({ key }) => key === sent.id) ?? history.find(({ delivery }) => delivery === sent.delivery);
  const candidate = named ?? history.find(({ at }) => at <= sent.at);
  const isSame = candidate?.rows === sent.rows && isSameData(await loadWhole(db, candidate), sent);
  return { twin: named ?? (isSame && sent.delivery === undefined ? candidate : undefined), isSame };
}

/** Stores all but its segments. `isNew` is false for one that was sent before, or that a later one has replaced. */
async function storeWhole(intake: Intake, received: ReceivedProfile): Promise<{ stored: Stored; isNew: boolean }> {
  const { tx } = intake;
  const { dataset, id: key, at, delivery, rows } = received;
  await resolveNames(intake, new Set([dataset]), []);
  const datasetId = known(intake.ids, dataset);
  const sent = maskProfile(received, await findCleared(tx, datasetId));
  const { twin, isSame } = await findTwin(tx, await findProfiles(tx, datasetId), sent);
  if (twin?.key === key && !isSame)
    throw new SluiceError("conflict", `${dataset} already has a profile with the id ${key}, and other content.`);
  if (twin && (twin.key === key || twin.seenAt > at)) return { stored: twin, isNew: false };
  const data = { key, seenAt: at, rows, bytes: 0, segmentBy: sent.segments?.by ?? null, segments: null };
  if (twin) await tx.prisma.profileColumn.deleteMany({ where: { profileId: twin.id } });
  const stored = twin
    ? await tx.prisma.profile.update({ where: { id: twin.id }, data: { ...data, accepted: twin.accepted && isSame } })
    : await tx.prisma.profile.create({ data: { ...data, datasetId, at, delivery } });
  await addColumns(tx, stored, placeColumns(sent, 0));
  return { stored, isNew: true };
}

/** It stops if the profile is replaced meanwhile, or its segment column is masked. Sending it again carries on. */
async function storeSegments(id: number, key: string, segments: Segments): Promise<void> {
  const columns = segments.items.flatMap((segment, index) => placeColumns(segment, index + 1));
  const whileUnlisted = (work: (db: Db, stored: Stored) => Promise<void>): Promise<boolean> =>
    transact(async (tx) => {
      const stored = await tx.prisma.profile.findFirst({ where: { id, key, segmentBy: segments.by, segments: null } });
      if (stored) await work(tx, stored);
      return stored !== null;
    });
  for (const chunk of chunksOf(columns, COLUMNS_PER_TRANSACTION))
    if (!(await whileUnlisted((db, stored) => addColumns(db, stored, chunk)))) return;
  await whileUnlisted((db, stored) => listSegments(db, stored, segments));
}

/** The answer holds nothing but what was sent, as an ingest token may read nothing. */
export async function recordProfile(
  actor: Actor,
  input: ReceivedProfile & InEnvironment,
  sample = false,
): Promise<ProfileReceipt> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const { dataset, id } = input;
  if (isConsumerKey(dataset)) throw new SluiceError("invalid", `${dataset} names a consumer, which has no profile.`);
  const { stored, isNew } = await changeDatasets((changes) =>
    storeWhole({ ...changes, actor, environment, sample, tally: new Tally(), ids: new Map() }, input),
  );
  if (input.segments) await storeSegments(stored.id, id, input.segments);
  await settleDriftApart(stored.datasetId, isNew ? stored.id : undefined);
  await transact((tx) => pruneProfiles(tx, stored.datasetId));
  return { dataset, id };
}

/** A wide table's profile is larger than the bodies that the API reads by itself. */
export async function receiveProfile(actor: Actor, input: InEnvironment, request: Request): Promise<ProfileReceipt> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const body = await readJsonObject(request, PROFILE_LIMITS.bodyBytes);
  return recordProfile(actor, { ...parseOrExplain(SentProfile, body), environment });
}
