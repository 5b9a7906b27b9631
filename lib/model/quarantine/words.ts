// Actions as sentences.
import { counted, formatCount, formatDuration, formatList } from "@/lib/model/format";
import { MASK } from "@/lib/model/masking";
import type { ActionKind, BatchView } from "@/lib/model/views/quarantine-actions";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { RepairSpec } from "./repair";

/** What an action was asked. Which fields it has depends on its kind. */
export interface ActionSpec extends Partial<RepairSpec> {
  filter: RowFilter;
  undoes?: number;
  assignee?: string | null;
  note?: string;
}

type MayShow = (column: string) => boolean;

function shown(value: string | null, mayShow: boolean): string {
  return mayShow ? JSON.stringify(value) : MASK;
}

export function describeRows(filter: RowFilter, mayShow: MayShow): string {
  const {
    ids,
    except,
    reason,
    run,
    origin,
    olderThan,
    newerThan,
    assignee,
    repaired,
    batch,
    action,
    values = {},
  } = filter;
  const criteria = [
    reason && `that broke ${reason}`,
    ...Object.entries(values).map(([column, value]) => `with ${column} ${shown(value, mayShow(column))}`),
    run && `of run ${run}`,
    origin && `from ${origin}`,
    olderThan !== undefined && `older than ${formatDuration(olderThan)}`,
    newerThan !== undefined && `newer than ${formatDuration(newerThan)}`,
    assignee && `assigned to ${assignee}`,
    repaired !== undefined && `that were ${repaired ? "" : "not "}repaired`,
    batch && `of batch ${batch}`,
    action !== undefined && `changed by action ${action}`,
    except?.length && `apart from ${formatCount(except.length)}`,
  ].filter(Boolean);
  if (ids) return [ids.length === 1 ? `row ${ids[0]}` : counted(ids.length, "chosen row"), ...criteria].join(" ");
  return criteria.length > 0 ? `the rows ${criteria.join(" ")}` : `every ${filter.state ?? "pending"} row`;
}

function describeRepairs(
  { set = {}, replace = {}, expression = {}, readable = [] }: ActionSpec,
  mayShow: MayShow,
): string {
  const text = formatList(
    [
      ...Object.entries(set).map(([column, value]) => `set ${column} to ${shown(value, mayShow(column))}`),
      ...Object.entries(replace).map(
        ([column, { from, to }]) =>
          `replace ${shown(from, mayShow(column))} with ${shown(to, mayShow(column))} in ${column}`,
      ),
      ...Object.entries(expression).map(
        ([column, sql]) => `compute ${column}${[column, ...readable].every(mayShow) ? ` as ${sql}` : ""}`,
      ),
    ],
    5,
  );
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Values appear only where `mayShow` allows. The spec is gone once its rows are erased. */
export function describeAsked(kind: ActionKind, spec: ActionSpec | null, mayShow: MayShow): string {
  const rows = spec ? describeRows(spec.filter, mayShow) : "rows since erased";
  return {
    repair: `${spec ? describeRepairs(spec, mayShow) : "Repair values"} in ${rows}`,
    undo: `Undo ${spec?.undoes === undefined ? "the repairs" : `repair ${spec.undoes}`} in ${rows}`,
    assign: spec?.assignee ? `Assign ${rows} to ${spec.assignee}` : `Unassign ${rows}`,
    comment: `Comment on ${rows}`,
    discard: `Discard ${rows}`,
    expire: `Expire ${rows}`,
    release: `Release ${rows}`,
    deliver: "Deliver a batch",
    recall: "Recall a batch",
  }[kind];
}

export interface Tallied {
  kind: ActionKind;
  changed: number;
  conflicts: number;
  skipped: number;
  rival: string | null;
}

export function describeBatch({ releasing, released, superseded, returned, reasons }: BatchView): string[] {
  const broken = formatList(reasons.map(({ name }) => name));
  return [
    released > 0 ? `Released ${counted(released, "row")}.` : "",
    releasing > 0
      ? `${counted(releasing, "row waits", "rows wait")} for the pipeline to pull ${releasing === 1 ? "it" : "them"}.`
      : "",
    superseded > 0 ? `${counted(superseded, "row is", "rows are")} superseded by what the target already holds.` : "",
    returned > 0 && broken ? `${counted(returned, "row stays", "rows stay")} pending, for ${broken}.` : "",
    returned > 0 && !broken ? `${counted(returned, "row is", "rows are")} pending again.` : "",
  ];
}

const DID: Partial<Record<ActionKind, string>> = {
  repair: "Repaired",
  undo: "Undid repairs in",
  assign: "Changed the assignee of",
  comment: "Commented on",
  discard: "Discarded",
  expire: "Expired",
};

export function describeDone({ kind, changed, conflicts, skipped, rival }: Tallied, batch: BatchView | null): string {
  const sentences = [
    ...(batch ? describeBatch(batch) : [changed > 0 ? `${DID[kind]} ${counted(changed, "row")}.` : ""]),
    conflicts > 0
      ? `${counted(conflicts, "row was", "rows were")} left alone, as ${rival} has repaired the same cells since. Look again, and repeat this if it is still right.`
      : "",
    skipped > 0 && batch
      ? `${counted(skipped, "malformed line stays", "malformed lines stay")} pending until every column is set.`
      : "",
    skipped > 0 && !batch
      ? `${counted(skipped, "row was", "rows were")} skipped: malformed, or the expression fails there.`
      : "",
  ];
  return sentences.filter(Boolean).join(" ") || "No row matched that needed it.";
}
