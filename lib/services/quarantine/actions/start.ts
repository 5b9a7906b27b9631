import { setTimeout as sleep } from "node:timers/promises";
import type { Actor } from "@/lib/model/actor";
import { type ErrorCode, SluiceError } from "@/lib/model/errors";
import { type ActionSpec, describeAsked } from "@/lib/model/quarantine/words";
import type { Acting, ActionKind, ActionView } from "@/lib/model/views/quarantine-actions";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { Dataset, QuarantineAction } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { subjectOf } from "@/lib/services/datasets/load";
import type { Sight } from "@/lib/services/quarantine/sight";
import { runActions } from "./run";
import { vetFilter } from "./vet-filter";
import { viewActions } from "./view";

const POLL_MS = 100;

/** `done` ends the sentence "Only pending rows can be…". */
export function onlyPending(filter: RowFilter, done: string): RowFilter {
  if (filter.state && filter.state !== "pending")
    throw new SluiceError("invalid", `Only pending rows can be ${done}, not ${filter.state} ones.`);
  return { ...filter, state: "pending" };
}

interface Order extends Pick<Acting, "asOf" | "key"> {
  kind: ActionKind;
  spec?: ActionSpec;
  batchId?: string;
}

/** Stores an action, and its entry in the audit log. */
export async function queueAction(
  tx: Transaction,
  actor: Actor,
  dataset: Dataset,
  { kind, spec, batchId, key, asOf }: Order,
): Promise<QuarantineAction> {
  const data = {
    datasetId: dataset.id,
    kind,
    at: tx.now,
    by: actor.name,
    key,
    batchId,
    asOf: Math.min(asOf ?? Infinity, tx.revision),
  };
  const action = await tx.prisma.quarantineAction.create({ data: { ...data, spec: spec && JSON.stringify(spec) } });
  const asked = spec ? describeAsked(kind, spec, () => false) : `Batch ${batchId}`;
  await audit(
    tx,
    actor,
    `quarantine.${kind}`,
    subjectOf(dataset),
    `${asked} (action ${action.id})${kind === "discard" ? `: ${spec?.note}` : ""}`,
  );
  return action;
}

/** Gives the action once it has ended, or as it is when the time is up. It goes on either way. */
export async function waitFor(
  { id, datasetId }: Pick<QuarantineAction, "id" | "datasetId">,
  seconds: number,
): Promise<QuarantineAction> {
  const deadline = performance.now() + seconds * 1000;
  let outage: SluiceError | undefined;
  async function run(): Promise<void> {
    outage = await runActions(datasetId);
  }
  let running = [run()];
  for (;;) {
    const action = await db().prisma.quarantineAction.findUnique({ where: { id } });
    if (!action) throw new SluiceError("not_found", "Its dataset has just been removed.");
    if (action.endedAt !== null || performance.now() >= deadline) return action;
    if (outage)
      throw new SluiceError("unavailable", `${outage.message} Action ${id} is stored, and will go on by itself.`);
    const isOver = await Promise.race([sleep(POLL_MS, false), ...running.map((each) => each.then(() => true))]);
    if (isOver) running = [];
    else if (running.length === 0) running = [run()];
  }
}

/** An action that fails, or that could change nothing because of someone else's repair, is an error. */
export async function answerFor(sight: Sight, queued: QuarantineAction, seconds: number): Promise<ActionView> {
  const action = await waitFor(queued, seconds);
  const [view] = (await viewActions(sight, [action])) as [ActionView];
  if (view.state === "failed") throw new SluiceError(action.errorCode as ErrorCode, view.text);
  if (view.state === "done" && view.conflicts > 0 && view.changed === 0) throw new SluiceError("conflict", view.text);
  return view;
}

type Prepare = (tx: Transaction) => Promise<string>;

/** `prepare` makes the batch of a release. */
export async function startAction(
  actor: Actor,
  sight: Sight,
  { asOf, key, wait }: Omit<Acting, "filter">,
  kind: ActionKind,
  spec: ActionSpec,
  prepare?: Prepare,
): Promise<ActionView> {
  const { dataset } = sight;
  const isRetry =
    key !== undefined && (await db().prisma.quarantineAction.count({ where: { datasetId: dataset.id, key } })) > 0;
  if (!isRetry) await vetFilter(dataset, spec.filter);
  const action = await transact(async (tx) => {
    const earlier = key && (await tx.prisma.quarantineAction.findFirst({ where: { datasetId: dataset.id, key } }));
    if (!earlier) return queueAction(tx, actor, dataset, { kind, spec, key, asOf, batchId: await prepare?.(tx) });
    const asked = (stored: string | null): string =>
      JSON.stringify({ ...JSON.parse(stored ?? "{}"), seenAt: undefined });
    if (
      earlier.kind === kind &&
      earlier.by === actor.name &&
      (earlier.spec === null || asked(earlier.spec) === asked(JSON.stringify(spec)))
    )
      return earlier;
    throw new SluiceError(
      "conflict",
      `The key "${key}" belongs to action ${earlier.id}, which asked for something else.`,
    );
  });
  return answerFor(sight, action, wait);
}
