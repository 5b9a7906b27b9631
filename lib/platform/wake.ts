import { EventEmitter } from "node:events";

// The server and the pages are bundled apart, and must agree on it.
const shared = globalThis as { sluiceWakes?: EventEmitter };

export function wakes(): EventEmitter {
  // Each waiting call listens, so there is no number of listeners that means a leak.
  shared.sluiceWakes ??= new EventEmitter().setMaxListeners(0);
  return shared.sluiceWakes;
}

/** Has this process run a job now, or again if it is running. Only a short cut: the work itself is in the store. */
export function wakeJob(name: string): void {
  wakes().emit(name);
}

/** Settles at the next `wakeJob(name)`, or after `ms`. */
export function untilWoken(name: string, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, Math.max(0, ms)).unref();
    function end(): void {
      clearTimeout(timer);
      wakes().off(name, end);
      resolve();
    }
    wakes().on(name, end);
  });
}
