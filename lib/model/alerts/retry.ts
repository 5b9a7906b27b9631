import { DAY, MINUTE } from "@/lib/model/time";

/** Why an attempt failed. */
export interface Failure {
  /** For anyone who may see the incident, so it holds no URL, key or password. */
  reason: string;
  /** The receiver works, and asked for less traffic. */
  throttled?: boolean;
  /** How long the receiver asked to be left alone. */
  waitMs?: number;
  /** The recipients that got it all the same. */
  reached?: string[];
}

export interface Retry {
  /** When this message is next tried. */
  dueAt: number;
  /** When any message is next tried through its channel. */
  pausedUntil: number;
  /** From when the channel counts as broken, unless the message has gone by then. */
  failedAt: number;
}

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 10 * MINUTE;
/** Short, so that one message which is always refused cannot keep a new one waiting. */
const LONGEST_PAUSE_MS = MINUTE / 2;
const THROTTLING_GRACE_MS = 5 * MINUTE;

/** Reads a Retry-After header, which gives seconds or a date. */
export function parseRetryAfter(header: string | null, now: number): number | undefined {
  if (!header) return undefined;
  const waitMs = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return waitMs >= 0 ? Math.min(waitMs, DAY) : undefined;
}

/** `chance` is from 0 to 1, and spreads out the retries of messages that failed together. */
export function planRetry(
  { throttled, waitMs, reached }: Failure,
  failures: { ofMessage: number; ofChannel: number },
  now: number,
  chance: number,
): Retry {
  const backoff = (count: number, longest: number): number =>
    Math.min(FIRST_WAIT_MS * 2 ** (count - 1), longest) * (1 - chance / 4);
  const asked = waitMs ?? (throttled ? LONGEST_PAUSE_MS : 0);
  return {
    dueAt: now + Math.max(asked, backoff(failures.ofMessage, LONGEST_WAIT_MS)),
    pausedUntil: reached ? 0 : now + Math.max(asked, backoff(failures.ofChannel, LONGEST_PAUSE_MS)),
    failedAt: throttled ? now + THROTTLING_GRACE_MS : now,
  };
}
