import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { maskDiff } from "@/lib/model/diff/mask";
import { SentDiff } from "@/lib/model/diff/schema";
import { isEqual, summarise } from "@/lib/model/diff/words";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { DIFF_LIMITS } from "@/lib/model/limits";
import { isConsumerKey, normaliseName } from "@/lib/model/names";
import type { InEnvironment } from "@/lib/model/views/common";
import type { DiffReceipt } from "@/lib/model/views/diffs";
import { readJsonObject } from "@/lib/platform/body";
import { authoriseIn } from "@/lib/services/authorise";
import { changeDatasets } from "@/lib/services/health/refresh";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { resolveNames } from "@/lib/services/ingest/names";
import { readAllowance, toStored } from "./masks";
import { pruneDiffs } from "./prune";

/** A dataset that the sender names is made if need be. One that only a table's name suggests has to exist. */
async function fileUnder(intake: Intake, { dataset, a, b }: SentDiff): Promise<number | null> {
  const { tx, environment } = intake;
  if (dataset !== undefined) {
    if (isConsumerKey(dataset)) throw new SluiceError("invalid", `${dataset} names a consumer, which has no diffs.`);
    await resolveNames(intake, new Set([dataset]), []);
    return known(intake.ids, dataset);
  }
  for (const name of [b, a].flatMap(({ table }) => (table ? normaliseName(table) : []))) {
    const alias = await tx.prisma.alias.findFirst({ where: { environment, name } });
    if (alias && !isConsumerKey(name)) return alias.datasetId;
  }
  return null;
}

async function storeDiff(intake: Intake, sent: SentDiff): Promise<DiffReceipt> {
  const { tx, environment, actor } = intake;
  const { id: key, dataset: _, ...diff } = sent;
  // A time ahead would keep it at the top of every list.
  const at = Math.min(Date.parse(diff.at), tx.now);
  const headline = { labelA: diff.a.label, labelB: diff.b.label, equal: isEqual(diff), summary: summarise(diff) };
  const twin = await tx.prisma.diff.findFirst({ where: { environment, key }, omit: { found: true } });
  if (twin) {
    if (twin.labelA === headline.labelA && twin.labelB === headline.labelB && twin.summary === headline.summary)
      return { id: twin.id };
    throw new SluiceError("conflict", `There is already a diff with the id ${key}, and other content.`);
  }
  const datasetId = await fileUnder(intake, sent);
  const masked = maskDiff(diff, (await readAllowance(tx, datasetId))(diff.cleared));
  const data = { environment, key, datasetId, at, sentBy: actor.name, ...headline, ...toStored(masked) };
  const { id } = await tx.prisma.diff.create({ data, select: { id: true } });
  await pruneDiffs(tx, datasetId === null ? { datasetId, environment } : { datasetId });
  return { id };
}

export function recordDiff(actor: Actor, sent: SentDiff, input: InEnvironment, sample = false): Promise<DiffReceipt> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  return changeDatasets((changes) =>
    storeDiff({ ...changes, actor, environment, sample, tally: new Tally(), ids: new Map() }, sent),
  );
}

/** A wide table's diff is larger than the bodies that the API reads by itself. */
export async function receiveDiff(actor: Actor, input: InEnvironment, request: Request): Promise<DiffReceipt> {
  authoriseIn(actor, "ingest", input.environment);
  return recordDiff(actor, parseOrExplain(SentDiff, await readJsonObject(request, DIFF_LIMITS.bodyBytes)), input);
}
