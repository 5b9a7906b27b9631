import { describeAsked, describeDone } from "@/lib/model/quarantine/words";
import { isoTime } from "@/lib/model/time";
import type { ActionKind, ActionView } from "@/lib/model/views/quarantine-actions";
import type { QuarantineAction } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { viewBatch } from "@/lib/services/quarantine/batches/read";
import { readIndex } from "@/lib/services/quarantine/blocks/search";
import type { Sight } from "@/lib/services/quarantine/sight";

async function standingRepairs(datasetId: number): Promise<Set<number>> {
  const repairs = new Set<number>();
  for (const { standing, kinds } of (await readIndex(datasetId)).entries) {
    for (const kind of standing === "live" ? kinds : [])
      if (kind.state === "pending") for (const id of kind.repairs ?? []) repairs.add(id);
  }
  return repairs;
}

/** They show no revealed value, even to the one who revealed it. */
export async function viewActions({ dataset, cleared }: Sight, actions: QuarantineAction[]): Promise<ActionView[]> {
  const ids = actions.flatMap(({ batchId }) => batchId ?? []);
  const batches =
    ids.length > 0
      ? await db().prisma.quarantineBatch.findMany({ where: { id: { in: ids } }, omit: { receipt: true } })
      : [];
  const hasRepair = actions.some(({ kind, endedAt }) => kind === "repair" && endedAt !== null);
  const standing = hasRepair ? await standingRepairs(dataset.id) : new Set();
  return actions.map((action) => {
    const { id, by, progress, changed, conflicts, skipped, doing, error } = action;
    const [kind, state] = [action.kind as ActionKind, action.state as ActionView["state"]];
    const stored = batches.find((each) => each.id === action.batchId);
    const batch = stored ? viewBatch(stored) : null;
    const done = (): string => describeDone({ ...action, kind }, batch);
    const text = {
      queued: () => "Waiting for an earlier action to end.",
      running: () => `${doing ?? "Starting"}…`,
      done,
      failed: () => (changed > 0 ? `${error} ${done()}` : (error ?? "")),
    }[state]();
    const asked = describeAsked(kind, JSON.parse(action.spec ?? "null"), (column) => cleared.has(column));
    return {
      id,
      kind,
      state,
      at: isoTime(action.at),
      by,
      asked,
      text,
      progress,
      changed,
      conflicts,
      skipped,
      undoable: standing.has(id),
      batch,
    };
  });
}
