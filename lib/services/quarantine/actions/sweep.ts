// Takes an action through its blocks. Each transaction moves its cursor too, so that a kill neither skips nor repeats one.
import type { Row } from "@/lib/model/quarantine/block";
import type { Refusal } from "@/lib/model/quarantine/repair";
import type { Work } from "@/lib/model/quarantine/row";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { Transaction } from "@/lib/platform/store/transaction";
import { type Search, searchBlocks, slicesOf } from "@/lib/services/quarantine/blocks/search";
import { loadBlocks, saveBlocks } from "@/lib/services/quarantine/blocks/store";
import type { Lease } from "./lease";

export interface Pass {
  doing: string;
  /** The part of the action's progress that it makes. */
  span: [from: number, to: number];
  /** Called once a transaction. Its answer gives a row's new work, or nothing to leave the row alone. */
  changer(tx: Transaction): (row: Row) => Work | Refusal | undefined;
  afterSlice?(tx: Transaction, changed: Work[]): Promise<unknown>;
  /** For a pass that finds its rows by their state, and whose rows the action has already counted. */
  isFollowUp?: boolean;
}

/** Rows that share their work go on sharing it, which keeps blocks small and quick to write. */
export function byWork<Result>(change: (work: Work) => Result): (row: Row) => Result {
  const results = new Map<Work, Result>();
  return ({ work }) => {
    if (!results.has(work)) results.set(work, change(work));
    return results.get(work) as Result;
  };
}

/** The blocks that the action has yet to deal with, in the order of its cursor. */
export async function remainingFor({ action }: Lease, filter: RowFilter): Promise<Search> {
  const search = await searchBlocks(action.datasetId, filter, { now: action.at, asOf: action.asOf });
  return { ...search, entries: search.entries.filter(({ id }) => id > action.cursor).sort((a, b) => a.id - b.id) };
}

export async function sweep(
  lease: Lease,
  { matcher, entries }: Search,
  { doing, span: [from, to], changer, afterSlice, isFollowUp }: Pass,
): Promise<void> {
  let done = 0;
  for (const slice of slicesOf(entries)) {
    done += slice.length;
    await lease.transact(async (tx) => {
      const blocks = await loadBlocks(
        tx,
        slice.map(({ id }) => id),
      );
      const change = changer(tx);
      const changed: Work[] = [];
      let [conflicts, skipped, rival] = [0, 0, lease.action.rival];
      for (const row of blocks.flatMap((block) => matcher.rowsOf(block))) {
        const result = change(row);
        if (result === "skipped") skipped += 1;
        else if (result && "conflict" in result) [conflicts, rival] = [conflicts + 1, rival ?? result.conflict];
        else if (result) {
          row.block.change(row, result);
          changed.push(result);
        }
      }
      await saveBlocks(tx, blocks);
      await afterSlice?.(tx, changed);
      const progress = { doing, progress: from + ((to - from) * done) / entries.length };
      if (isFollowUp) return progress;
      const counts = {
        changed: { increment: changed.length },
        conflicts: { increment: conflicts },
        skipped: { increment: skipped },
      };
      return { ...progress, ...counts, rival, cursor: slice.at(-1)?.id };
    });
  }
}
