import { createContext, use } from "react";
import type { QueueView } from "@/lib/model/views/quarantine";
import type { PageFilter } from "@/lib/model/views/quarantine-page";
import type { ShownColumn } from "@/lib/model/views/quarantine-rows";

/** The rows that a task acts on. */
export interface Scope {
  filter: PageFilter;
  /** Null when it is not known without asking. */
  rows: number | null;
  /** Of the rows that were on screen when the task began. */
  asOf: number;
}

export interface Cell {
  column: string;
  /** Undefined for a masked cell. */
  value?: string | null;
}

export const ROW_TASKS = ["repair", "release", "discard", "assign", "comment", "undo", "export"] as const;
export type RowTask = (typeof ROW_TASKS)[number];

/** Each has a dialog. */
export type Task =
  | { kind: RowTask; scope: Scope; cell?: Cell }
  | { kind: "reveal"; column?: string }
  | { kind: "mask"; column: ShownColumn }
  | { kind: "filter" }
  | { kind: "keys" };

/** What every part of the review shares. */
export interface Desk {
  queue: QueueView;
  /** Every column, as this person now sees it. */
  columns: ShownColumn[];
  /** The token of the reveal in force. */
  reveal: string | undefined;
  /** Changes whenever the page is read again. */
  version: unknown;
  begin(task: Task): void;
  /** Keeps only the rows with this value. */
  narrow(column: string, value: string | null, reason?: string): void;
}

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): Desk {
  return use(DeskContext) as Desk;
}

/** Without a contract nothing could judge a repair, or take a released row. */
export function isOffered(task: RowTask, { release }: QueueView): boolean {
  return release.how !== "none" || !["repair", "release", "undo"].includes(task);
}
