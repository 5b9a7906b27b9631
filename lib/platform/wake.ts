import { EventEmitter } from "node:events";

// The server and the pages are bundled apart, and must agree on it.
const shared = globalThis as { sluiceWakes?: EventEmitter };

export function wakes(): EventEmitter {
  shared.sluiceWakes ??= new EventEmitter();
  return shared.sluiceWakes;
}

/** Has this process run a job now, or again if it is running. Only a short cut: the work itself is in the store. */
export function wakeJob(name: string): void {
  wakes().emit(name);
}
