// A quarantined row is what arrived, which never changes, and the work done on it since.
import { MALFORMED_TEXT } from "@/lib/model/contract/rules";
import type { RowValues } from "@/lib/model/masking";
import type { QuarantinedRow } from "@/lib/model/report";
import type { Deed } from "@/lib/model/views/quarantine-rows";
import type { ClosedState, LedgerState, QuarantineState } from "@/lib/model/vocabulary";

export const BLOCK_ROWS = 512;
/** Wide rows make smaller blocks, so that reading one stays quick. */
export const BLOCK_CHARACTERS = 200_000;

export interface Original {
  origin?: string | null;
  values: RowValues;
}

export interface Edit {
  action: number;
  /** Revision.data when it was made. */
  revision: number;
  by: string;
  values: RowValues;
}

export interface RowEvent {
  at: number;
  did: Deed;
  action?: number;
  reasons?: string[];
}

/** Rows with equal work share one object, so never change one. */
export interface Work {
  readonly state: LedgerState;
  readonly reasons: string[];
  /** Those that its load found, once a release has replaced them. */
  readonly firstReasons?: string[];
  /** Its load found no released copy of it in the target. */
  readonly notInTarget?: true;
  /** It arrived as a line of text. */
  readonly malformed?: true;
  /** Revision.data when it arrived, if that was after its block did. */
  readonly added?: number;
  /** Those that stand, oldest first. */
  readonly edits?: Edit[];
  readonly history?: RowEvent[];
  readonly assignee?: string;
  readonly batch?: string;
  /** Its id in the batch, if it has been carried to a newer run since. */
  readonly ticket?: number;
  /** When its first run was, if it has been carried. */
  readonly since?: number;
  readonly closedAt?: number;
  /** Its values are gone. Holds its fingerprint if it was worked on, so that it is not queued again. */
  readonly erased?: string;
}

/** A block that is not live belongs to a run that counts for nothing. */
export type BlockStanding = "live" | "replaced" | "stopped";

export function stateIn(standing: BlockStanding, own: LedgerState): QuarantineState {
  if (standing === "live" || own !== "pending") return own;
  return standing === "stopped" ? "sample" : "superseded";
}

export function blockOfRow(id: number): number {
  return Math.floor(id / BLOCK_ROWS);
}

export function valueIn(values: RowValues, column: string): string | null {
  return Object.hasOwn(values, column) ? (values[column] ?? null) : null;
}

export function withEdits(values: RowValues, edits: Edit[] = []): RowValues {
  let edited = values;
  for (const edit of edits) edited = { ...edited, ...edit.values };
  return edited;
}

export function isMalformed({ values }: Original): boolean {
  return Object.hasOwn(values, MALFORMED_TEXT) && Object.keys(values).length === 1;
}

export function charactersIn({ values }: Original): number {
  let size = 0;
  for (const column in values) size += column.length + (values[column]?.length ?? 0);
  return size;
}

/** A row's work when it arrives. */
export function pendingWorkOf(row: QuarantinedRow): Work {
  const [malformed, notInTarget] = [isMalformed(row) || undefined, row.inTarget === false || undefined];
  return { state: "pending", reasons: [...new Set(row.reasons)], malformed, notInTarget };
}

export function isWorked({ history, erased }: Work): boolean {
  return Boolean(history || erased);
}

export function after(work: Work, event: RowEvent, changes: Partial<Work> = {}): Work {
  return { ...work, ...changes, history: [...(work.history ?? []), event] };
}

export function closed(work: Work, state: ClosedState, at: number, action: number): Work {
  return after(work, { at, did: state, action }, { state, closedAt: at });
}

/** The file in an origin like `orders.csv:17`. */
export function fileOf(origin: string): string {
  return origin.replace(/:\d+$/, "");
}
