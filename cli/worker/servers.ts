// Calls whichever of a store's servers answers. Every call that a worker makes is harmless when repeated.
import { setTimeout as sleep } from "node:timers/promises";
import { type Call, call } from "@/cli/client/call";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { say } from "./say";

const PAUSE_MS = { first: 250, longest: 2000 };

export interface Patience {
  /** For each try, after which the next server is asked. */
  tryMs: number;
  /** For all tries together. */
  totalMs: number;
  signal?: AbortSignal;
}

export function isOutage(error: unknown): error is SluiceError {
  return isSluiceError(error) && /^(unavailable|internal|rate_limited)$/.test(error.code);
}

export class Servers {
  private current = 0;
  private readonly down = new Set<string>();
  private lastHeard: string | undefined;

  constructor(
    private readonly urls: string[],
    private readonly token: string,
  ) {}

  private async tryOnce<Answer>(url: string, request: Call, ms: number, signal?: AbortSignal): Promise<Answer> {
    const control = new AbortController();
    const abort = (): void => control.abort();
    const timer = setTimeout(abort, ms);
    signal?.addEventListener("abort", abort);
    try {
      return await call<Answer>({ url, token: this.token }, { ...request, signal: control.signal });
    } catch (error) {
      signal?.throwIfAborted();
      throw control.signal.aborted ? new SluiceError("unavailable", `Sluice at ${url} did not answer in time.`) : error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  async call<Answer>(request: Call, { tryMs, totalMs, signal }: Patience): Promise<Answer> {
    const deadline = performance.now() + totalMs;
    let pauseMs = PAUSE_MS.first;
    for (let tries = 1; ; tries++) {
      signal?.throwIfAborted();
      const index = this.current;
      const url = this.urls[index] as string;
      try {
        const answer = await this.tryOnce<Answer>(url, request, Math.min(tryMs, deadline - performance.now()), signal);
        if (this.down.delete(url) || (index === this.current && url !== this.lastHeard)) say(`Connected to ${url}.`);
        if (index === this.current) this.lastHeard = url;
        return answer;
      } catch (error) {
        if (!isOutage(error)) throw error;
        if (!this.down.has(url)) say(`${error.message} Trying again.`);
        this.down.add(url);
        // Another call may have moved on already.
        if (index === this.current) this.current = (index + 1) % this.urls.length;
        const wait = tries % this.urls.length === 0 ? pauseMs : 0;
        if (performance.now() + wait >= deadline) throw error;
        await sleep(wait, undefined, { signal });
        if (wait > 0) pauseMs = Math.min(2 * pauseMs, PAUSE_MS.longest);
      }
    }
  }
}
