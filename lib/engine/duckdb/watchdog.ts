// Holds a session to its limits. DuckDB cannot do so alone: within one call of a function such as levenshtein or
// repeat, it neither notices an interruption nor counts its memory.
import { SluiceError } from "@/lib/model/errors";
import { formatDuration } from "@/lib/model/format";

export interface SessionLimits {
  seconds: number;
  /** What DuckDB may hold before it spills to disk. The process needs some more. */
  memoryMib: number;
  /** What raises each limit, for messages, where that is not an option of the command. */
  setBy?: { seconds: string; memoryMib: string };
}

const MIB = 1024 * 1024;
const GRACE_MS = 3000;

let runaways = 0;

function peakBytes(): number {
  return process.resourceUsage().maxRSS * 1024;
}

/** Whether a statement that was given up on is still running. Only the end of the process stops it. */
export function hasRunaway(): boolean {
  return runaways > 0;
}

export function outOfMemory({ memoryMib, setBy }: SessionLimits): SluiceError {
  return new SluiceError(
    "too_large",
    `The check needs more than its ${memoryMib} MiB of memory. Raise it with ${setBy?.memoryMib ?? "--memory"}.`,
  );
}

function outOfTime({ seconds, setBy }: SessionLimits): SluiceError {
  const limit = seconds < 60 ? `${seconds} s` : formatDuration(seconds * 1000);
  return new SluiceError(
    "too_large",
    `The check passed its time limit of ${limit}. Raise it with ${setBy?.seconds ?? "--timeout"}.`,
  );
}

export class Watchdog {
  private readonly deadline: number;
  private readonly mostBytes: number;
  private readonly earlierPeak = peakBytes();
  private breach?: { error: SluiceError; at: number };
  private giveUp?: () => void;
  /** Set once a statement is given up on, and settles when that statement does. */
  abandoned?: Promise<unknown>;

  constructor(private readonly limits: SessionLimits) {
    this.deadline = performance.now() + limits.seconds * 1000;
    this.mostBytes = process.memoryUsage.rss() + (2 * limits.memoryMib + 256) * MIB;
  }

  /** The limit that has been passed, if any. Called regularly, it gives up on a statement that will not stop. */
  check(): SluiceError | undefined {
    const at = performance.now();
    if (at > this.deadline) this.breach ??= { error: outOfTime(this.limits), at };
    // A new peak also shows what was taken and given back between two looks.
    const peak = peakBytes();
    const held = peak > this.earlierPeak ? peak : process.memoryUsage.rss();
    if (held > this.mostBytes) this.breach ??= { error: outOfMemory(this.limits), at };
    if (this.breach && at > this.breach.at + GRACE_MS) this.giveUp?.();
    return this.breach?.error;
  }

  watch<Result>(start: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.check()) return reject(this.breach?.error);
      const running = start()
        .finally(() => (this.giveUp = undefined))
        .then(resolve, (error: unknown) => reject(this.breach?.error ?? error));
      this.giveUp = (): void => {
        this.giveUp = undefined;
        runaways++;
        this.abandoned = running.finally(() => runaways--);
        reject(this.breach?.error);
      };
    });
  }
}
