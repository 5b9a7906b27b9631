// What each kind of action does to a row.
import { chunksOf } from "@/lib/model/collections";
import { type RepairSpec, repairOf, undoOf } from "@/lib/model/quarantine/repair";
import { after, closed, type Work } from "@/lib/model/quarantine/row";
import type { ActionSpec } from "@/lib/model/quarantine/words";
import type { ActionKind } from "@/lib/model/views/quarantine-actions";
import { withScratch } from "@/lib/platform/scratch";
import { db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import { advanceBatch } from "@/lib/services/quarantine/batches/advance";
import { matchingRows } from "@/lib/services/quarantine/blocks/search";
import { computeRepairs } from "@/lib/services/quarantine/sql-work";
import type { Lease } from "./lease";
import { byWork, type Pass, remainingFor, sweep } from "./sweep";

/** Expressions are computed for this many blocks at a time, which bounds the results held in memory. */
const BLOCKS_COMPUTED = 200;

async function repair(lease: Lease, spec: RepairSpec): Promise<void> {
  const { id: action, by, datasetId } = lease.action;
  const search = await remainingFor(lease, spec.filter);
  const contract = (await findCurrent(db(), datasetId))?.contract;
  const parts = chunksOf(search.entries, BLOCKS_COMPUTED);
  for (const [index, entries] of parts.entries()) {
    const part = { ...search, entries };
    const computed = await withScratch((scratch) =>
      computeRepairs(matchingRows(part), spec, contract, { scratch, signal: lease.signal }),
    );
    await sweep(lease, part, {
      doing: "Repairing",
      span: [index / parts.length, (index + 1) / parts.length],
      changer({ now, revision }) {
        const sharing = byWork(() => new Map<string, Work>());
        return (row) => {
          const result = repairOf(row, spec, by, computed(row));
          if (typeof result !== "object" || !("values" in result)) return result;
          const [works, key] = [sharing(row), JSON.stringify(result.values)];
          const edits = [...(row.work.edits ?? []), { action, revision, by, values: result.values }];
          if (!works.has(key)) works.set(key, after(row.work, { at: now, did: "repaired", action }, { edits }));
          return works.get(key);
        };
      },
    });
  }
}

function passOf(
  { action: { id: action, kind, by } }: Lease,
  { undoes, seenAt, assignee }: ActionSpec,
): Omit<Pass, "span"> {
  const each = (
    doing: string,
    change: (work: Work, at: number) => ReturnType<ReturnType<Pass["changer"]>>,
  ): Omit<Pass, "span"> => ({
    doing,
    changer: ({ now }) => byWork((work) => change(work, now)),
  });
  switch (kind as ActionKind) {
    case "undo":
      return each("Undoing", (work, at) => {
        const result = undoOf(work.edits, undoes, { by, seenAt });
        if (typeof result !== "object" || "conflict" in result) return result;
        const reasons = result.edits ? work.reasons : (work.firstReasons ?? work.reasons);
        return after(work, { at, did: "undone", action }, { ...result, reasons });
      });
    case "assign":
      return each("Assigning", (work, at) =>
        (work.assignee ?? null) === assignee
          ? undefined
          : after(work, { at, did: "assigned", action }, { assignee: assignee ?? undefined }),
      );
    case "comment":
      return each("Commenting", (work, at) => after(work, { at, did: "commented", action }));
    case "discard":
      return each("Discarding", (work, at) => closed(work, "discarded", at, action));
    case "expire":
      return each("Expiring", (work, at) => closed(work, "expired", at, action));
    default:
      throw new Error(`${kind} is not done in one pass`);
  }
}

/** Carries on from wherever the action had got to. */
export async function perform(lease: Lease): Promise<void> {
  const { kind, batchId } = lease.action;
  const spec: ActionSpec = JSON.parse(lease.action.spec ?? "{}");
  if (batchId) return advanceBatch(lease, batchId, spec.filter);
  if (kind === "repair") return repair(lease, spec as RepairSpec);
  return sweep(lease, await remainingFor(lease, spec.filter), { ...passOf(lease, spec), span: [0, 1] });
}
