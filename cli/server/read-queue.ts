import type { IncomingMessage } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";

/** About as much work as one page. */
const CALLS_PER_TURN = 5;

function laneOf(perTurn: number): () => Promise<void> {
  let turn = Promise.resolve();
  let entered = 0;
  return () => {
    if (entered++ % perTurn === 0) turn = turn.then(() => nextTurn());
    return turn;
  };
}

/**
 * Starts only a few reads in each turn of the event loop. A write takes several turns, and would otherwise wait in
 * each for every open read. Nothing is held until an answer ends, so a slow one delays no other.
 */
export function queueReads(): (request: IncomingMessage) => Promise<void> {
  const [pages, calls] = [laneOf(1), laneOf(CALLS_PER_TURN)];
  return async ({ method, url = "" }) => {
    if (method !== "GET" || url === "/api/health" || url.startsWith("/_next/static/")) return;
    await (url.startsWith("/api/") ? calls() : pages());
  };
}
