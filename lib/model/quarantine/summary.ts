// What can be said of a block without reading its rows. Counts, filters and groups are answered from these.
import { entryOf } from "@/lib/model/collections";
import { type ClosedState, LEDGER_STATES, type LedgerState } from "@/lib/model/vocabulary";
import type { Block, Row } from "./block";
import { isWorked, valueIn, type Work } from "./row";

/** All that a filter can ask of a row, apart from its values and its origin. */
export interface Traits {
  state: LedgerState;
  reasons: string[];
  assignee?: string;
  batch?: string;
  /** The actions that have changed it, and the repairs among them that stand. */
  actions?: number[];
  repairs?: number[];
}

export type ValueCounts = Map<string | null, number>;

/** The offending values of the pending rows that have a reason. */
export interface Offence {
  reason: string;
  column: string;
  top: [value: string | null, rows: number][];
  complete: boolean;
}

export interface Summary {
  kinds: (Traits & { rows: number })[];
  offences: Offence[];
  /** Revision.data when rows were last appended, if any were. */
  grown?: number;
}

/** The columns, among those given, that a reason is about. */
export type Offending = (reason: string, columns: string[]) => string[];

const VALUES_KEPT = 24;

export function traitsOf({ state, reasons, assignee, batch, history, edits }: Work): Traits {
  const actions = history && [...new Set(history.flatMap(({ action }) => action ?? []))];
  return { state, reasons, assignee, batch, actions, repairs: edits?.map(({ action }) => action) };
}

export function addTo<Key>(counts: Map<Key, number>, key: Key, rows = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + rows);
}

export function columnsIn(rows: Row[]): string[] {
  const columns = new Set<string>();
  for (const { values } of rows) for (const column in values) columns.add(column);
  return [...columns];
}

function offencesOf(pending: Row[], offending: Offending): Offence[] {
  const columns = columnsIn(pending);
  const byReason = new Map<string, Row[]>();
  for (const row of pending)
    for (const reason of row.work.reasons) entryOf(byReason, reason, (): Row[] => []).push(row);
  return [...byReason].flatMap(([reason, rows]) =>
    offending(reason, columns).map((column) => {
      const counts: ValueCounts = new Map();
      for (const { values } of rows) addTo(counts, valueIn(values, column));
      const complete = counts.size <= VALUES_KEPT;
      const common = [...counts].filter(([, count]) => complete || count > 1).sort((a, b) => b[1] - a[1]);
      return { reason, column, top: common.slice(0, VALUES_KEPT), complete };
    }),
  );
}

export function summarise(block: Block, offending: Offending): Summary {
  const { rows } = block;
  const works = new Map<Work, number>();
  for (const { work } of rows) addTo(works, work);
  const kinds = new Map<string, Summary["kinds"][number]>();
  for (const [work, count] of works) {
    const traits = traitsOf(work);
    entryOf(kinds, JSON.stringify(traits), () => ({ ...traits, rows: 0 })).rows += count;
  }
  const pending = rows.filter(({ work }) => work.state === "pending");
  return { kinds: [...kinds.values()], offences: offencesOf(pending, offending), grown: block.works.at(-1)?.added };
}

/** Rows that were closed together, and how long they had waited. */
export type Closing = [at: number, state: ClosedState, waitedMs: number, rows: number];

export type BlockCounts = Record<LedgerState | "kept" | "worked", number> & {
  erasableAt: number | null;
  lastClosedAt: number | null;
  closings: Closing[];
};

export function countBlock({ head, works }: Block): BlockCounts {
  const states = Object.fromEntries(LEDGER_STATES.map((state) => [state, 0])) as Record<LedgerState, number>;
  const closings = new Map<string, Closing>();
  let [kept, worked, erasableAt, lastClosedAt] = [0, 0, Infinity, 0];
  for (const work of works) {
    const { state, closedAt, erased, since = head.at } = work;
    states[state] += 1;
    worked += Number(isWorked(work));
    if (erased === undefined) {
      kept += 1;
      erasableAt = Math.min(erasableAt, closedAt ?? (state === "pending" ? head.asideAt : null) ?? Infinity);
    }
    if (closedAt === undefined) continue;
    // A carried row was closed before its present run, which must not count it as backlog for a negative time.
    const at = Math.max(closedAt, head.at);
    lastClosedAt = Math.max(lastClosedAt, at);
    const closing = (): Closing => [at, state as ClosedState, Math.max(0, closedAt - since), 0];
    entryOf(closings, `${closedAt} ${state} ${since}`, closing)[3] += 1;
  }
  return {
    ...states,
    kept,
    worked,
    erasableAt: erasableAt === Infinity ? null : erasableAt,
    lastClosedAt: lastClosedAt || null,
    closings: [...closings.values()],
  };
}
