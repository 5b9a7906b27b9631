// What the mark of an incremental contract holds, and how checks and publications move it.
import { hash } from "node:crypto";
import type { TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import type { Mark } from "@/lib/model/marks";
import type { Ends } from "./ends";

/** The rows after the first value, up to and with the second. */
export type Range = [after: string | null, upTo: string | null];

export interface Progress {
  /** The last run's. */
  range: Range;
  passed: boolean;
  task?: string;
  /** Goes up when the column's values start again, since a range then names other rows. */
  round: number;
  /** As of the last run that passed. */
  ends?: Ends;
  /** A load's runs that passed and are not known to be published, oldest first. */
  unpublished: Range[];
  /** How many of those were in the last SELECT that was printed. */
  printed: number;
}

/** A load that nobody publishes through `sluice sql` must not grow its mark for ever. */
const MOST_UNPRINTED = 100;

export function firstProgress(round = 1): Progress {
  return { range: [null, null], passed: false, round, unpublished: [], printed: 0 };
}

export function markKeyOf({ connection, table, incremental }: TableSource): string {
  return `rows ${hash("sha1", `${connection}\n${table}\n${incremental?.toLowerCase()}`, "hex")}`;
}

export function progressIn(value: string | undefined): Progress {
  return value ? JSON.parse(value) : firstProgress();
}

export function markOf(source: TableSource, progress: Progress): Mark {
  return { key: markKeyOf(source), value: JSON.stringify(progress) };
}

export function withUnpublished({ unpublished, printed }: Progress, range: Range): Range[] {
  const ranges = range[0] === range[1] ? unpublished : [...unpublished, range];
  const [oldest, next] = ranges.slice(printed);
  if (!oldest || !next || ranges.length - printed <= MOST_UNPRINTED) return ranges;
  return ranges.toSpliced(printed, 2, [oldest[0], next[1]]);
}

export function afterPrinting(progress: Progress): Progress {
  const { passed, printed, unpublished } = progress;
  if (!passed)
    throw new SluiceError("conflict", "The newest rows have not passed a check. Run `sluice check` until it exits 0.");
  if (printed > 0 && printed < unpublished.length)
    throw new SluiceError(
      "conflict",
      "More rows have passed since the last SELECT was printed, and nothing says whether it was published. Run `sluice sql` with --published if it was, or with --unpublished to have its rows in the next one.",
    );
  // Its rows may be published from now on, so no later attempt of the task may take them again.
  return { ...progress, task: undefined, printed: unpublished.length };
}

export function afterPublishing(progress: Progress, wasPublished: boolean): Progress {
  return { ...progress, unpublished: progress.unpublished.slice(wasPublished ? progress.printed : 0), printed: 0 };
}
