import { isDeepStrictEqual } from "node:util";
import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { isConsumerKey } from "@/lib/model/names";
import { maskProfile } from "@/lib/model/profile/mask";
import { type Part, PROFILE_LIMITS, type ReceivedProfile, SentProfile } from "@/lib/model/profile/schema";
import type { InEnvironment } from "@/lib/model/views/common";
import type { ProfileReceipt } from "@/lib/model/views/profiles";
import { decodeText, readBody } from "@/lib/platform/body";
import type { Db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { changeDatasets } from "@/lib/services/health/refresh";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { resolveNames } from "@/lib/services/ingest/names";
import { settleDrift } from "./compare";
import { pruneProfiles } from "./prune";
import { fillProfile, findCleared, findProfiles, loadProfile, type Stored } from "./stored";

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
  const isSame = candidate?.rows === sent.rows && isSameData(await loadProfile(db, candidate), sent);
  return { twin: named ?? (isSame && sent.delivery === undefined ? candidate : undefined), isSame };
}

async function storeProfile(intake: Intake, received: ReceivedProfile): Promise<void> {
  const { tx } = intake;
  const { dataset, id: key, at, delivery, rows } = received;
  await resolveNames(intake, new Set([dataset]), []);
  const datasetId = known(intake.ids, dataset);
  const sent = maskProfile(received, await findCleared(tx, datasetId));
  const { twin, isSame } = await findTwin(tx, await findProfiles(tx, datasetId), sent);
  if (twin?.key === key && !isSame)
    throw new SluiceError("conflict", `${dataset} already has a profile with the id ${key}, and other content.`);
  if (twin && (twin.key === key || twin.seenAt > at)) return;
  const stored = twin
    ? await tx.prisma.profile.update({
        where: { id: twin.id },
        data: { key, seenAt: at, accepted: twin.accepted && isSame },
      })
    : await tx.prisma.profile.create({ data: { datasetId, key, at, seenAt: at, delivery, rows, bytes: 0 } });
  await fillProfile(tx, stored, sent);
  await settleDrift(intake, datasetId, stored.id);
  await pruneProfiles(tx, datasetId);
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
  await changeDatasets((changes) =>
    storeProfile({ ...changes, actor, environment, sample, tally: new Tally(), ids: new Map() }, input),
  );
  return { dataset, id };
}

/** A wide table's profile is larger than the bodies that the API reads by itself. */
export async function receiveProfile(actor: Actor, input: InEnvironment, request: Request): Promise<ProfileReceipt> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const text = decodeText(await readBody(request, PROFILE_LIMITS.bodyBytes));
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new SluiceError("invalid", "The body is not valid JSON.");
  }
  return recordProfile(actor, { ...parseOrExplain(SentProfile, body), environment });
}
