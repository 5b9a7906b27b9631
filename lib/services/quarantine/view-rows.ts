import { known } from "@/lib/model/collections";
import type { RowValues } from "@/lib/model/masking";
import type { Row } from "@/lib/model/quarantine/block";
import { valueIn } from "@/lib/model/quarantine/row";
import type { Offending } from "@/lib/model/quarantine/summary";
import { isoTime } from "@/lib/model/time";
import type { RowView } from "@/lib/model/views/quarantine-rows";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Sight } from "./sight";

export interface HoldingRun {
  id: number;
  key: string;
  contract: string | null;
  delivery: string | null;
}

export async function runsOf(rows: Row[]): Promise<Map<number, HoldingRun>> {
  const runs = await db().query<HoldingRun>(sql`
    SELECT id, key, contract, delivery FROM "Run" WHERE id IN ${idList(new Set(rows.map(({ block }) => block.head.runId)))}`);
  return new Map(runs.map((run) => [run.id, run]));
}

/** Each row gets every one of the columns, since some senders write a null by leaving its column out. */
export function shownValues(sight: Sight, values: RowValues, columns: string[]): RowValues {
  return Object.fromEntries(columns.map((column) => [column, sight.show(column, valueIn(values, column))]));
}

export async function viewRows(sight: Sight, rows: Row[], columns: string[], offending: Offending): Promise<RowView[]> {
  const runs = await runsOf(rows);
  return rows.map(({ id, state, work, original, values, block: { head } }) => {
    const { key, contract } = known(runs, head.runId);
    const repaired = work.edits?.flatMap((edit) => Object.keys(edit.values)) ?? [];
    const judgedBy = work.history?.findLast(({ did }) => did === "refused")?.action ?? 0;
    const isRepairedSince = (column: string): boolean =>
      Boolean(work.edits?.some((edit) => edit.action > judgedBy && Object.hasOwn(edit.values, column)));
    const broken = [...new Set(work.reasons.flatMap((reason) => offending(reason, columns)))];
    return {
      id,
      state,
      reasons: work.reasons,
      origin: original.origin ?? null,
      run: key,
      contract,
      at: isoTime(head.at),
      values: shownValues(sight, values, columns),
      original: shownValues(sight, original.values, repaired),
      offending: broken,
      atFault: work.state === "pending" || !work.edits ? broken.filter((column) => !isRepairedSince(column)) : [],
      malformed: work.malformed ?? false,
      assignee: work.assignee ?? null,
      comments: work.history?.filter(({ did }) => did === "commented").length ?? 0,
      batch: work.batch ?? null,
    };
  });
}
