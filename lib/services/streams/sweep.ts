// What changes with time alone: a topic whose watcher is gone goes stale, and a paused one's figures are completed.
import { db } from "@/lib/platform/store/current";
import { SYSTEM } from "@/lib/services/authorise";
import type { Changes } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { Tally } from "@/lib/services/ingest/intake";
import { findSubject, tellHealth } from "./runs";
import { findStream, saveStream } from "./state";

async function sweepStream(changes: Changes, datasetId: number): Promise<void> {
  const { tx } = changes;
  const stream = await findStream(tx, datasetId);
  if (!stream) return void (await tx.prisma.stream.deleteMany({ where: { datasetId } }));
  const subject = await findSubject(tx, datasetId);
  // A result would bring back a dataset that someone has retired.
  if ((subject.retiredAt ?? 0) >= stream.state.told.at && subject.retiredAt !== null)
    return saveStream(tx, stream, Infinity);
  const intake = {
    ...changes,
    actor: SYSTEM,
    environment: subject.environment,
    sample: false,
    tally: new Tally(),
    ids: new Map(),
  };
  await saveStream(tx, stream, await tellHealth(intake, stream, subject, tx.now));
}

/** Replicas may all do it: a repeat changes nothing. */
export async function sweepStreams(stopping?: AbortSignal): Promise<void> {
  const due = await db().prisma.stream.findMany({ where: { dueAt: { lte: Date.now() } }, select: { datasetId: true } });
  for (const { datasetId } of due)
    if (!stopping?.aborted) await changeDatasets((changes) => sweepStream(changes, datasetId));
}
