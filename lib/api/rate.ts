import { isSluiceError, tryLater } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { MINUTE } from "@/lib/model/time";
import { readSettings } from "@/lib/platform/settings";
import type { Caller } from "@/lib/services/access/caller";
import { addressOf } from "./browser";

/** A probe that was turned away would have the server restarted. */
const PROBE = "/api/health";

/** For each caller, when its allowance will be whole again. Each request puts that off by its share of a minute. */
const restoredAt = new Map<string, number>();
let nextSweep = 0;

function sweep(now: number): void {
  if (now < nextSweep) return;
  nextSweep = now + MINUTE;
  for (const [caller, at] of restoredAt) if (at <= now) restoredAt.delete(caller);
}

/** Counts a request against its token, user or address. A minute's allowance may be spent at once. */
export function countRequest(caller: Caller | undefined, { headers }: Request, path: string): void {
  if (path === PROBE) return;
  const allowed = readSettings().requestsPerMinute ?? LIMITS.requestsPerMinute;
  const perMinute = caller ? allowed : Math.min(allowed, LIMITS.publicRequestsPerMinute);
  const key = caller ? `caller ${caller.token?.id ?? ""} ${caller.name}` : `address ${addressOf(headers)}`;
  const now = performance.now();
  sweep(now);
  const restored = Math.max(restoredAt.get(key) ?? 0, now) + MINUTE / perMinute;
  const waitMs = restored - now - MINUTE;
  if (waitMs > 0) {
    const who = caller ? (caller.sessionHash ? "This user" : "This token") : "This address";
    throw tryLater(`${who} is over the limit of ${formatCount(perMinute)} requests a minute.`, waitMs / 1000);
  }
  restoredAt.set(key, restored);
}

export function retryHeaders(error: unknown): Record<string, string> {
  return isSluiceError(error) && error.retryAfterSeconds ? { "retry-after": String(error.retryAfterSeconds) } : {};
}
