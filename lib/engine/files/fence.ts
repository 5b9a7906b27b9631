// Keeps the engine to some folders. It is ambient, so that no way to a file can forget to pass it on.
import { AsyncLocalStorage } from "node:async_hooks";

/** Throws for a path that may not be touched. It must follow links itself. */
export type Fence = (path: string) => void;

const current = new AsyncLocalStorage<Fence>();

/** Within `work`, every folder listed, file found and target written is put to the fence first. */
export function fenced<Result>(fence: Fence, work: () => Result): Result {
  return current.run(fence, work);
}

export function passFence(...paths: string[]): void {
  for (const path of paths) current.getStore()?.(path);
}
