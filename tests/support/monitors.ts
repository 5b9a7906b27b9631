import { afterEach, vi } from "vitest";
import { DAY, isoTime } from "@/lib/model/time";
import { sweepHealth } from "@/lib/services/health/sweep";
import { runMonitors } from "@/lib/services/monitors/run";
import { get, sendRuns } from "./api";

export const time = (text) => Date.parse(`${text}Z`);

export function withClock() {
  afterEach(() => vi.useRealTimers());
}

/** Moves the clock, sends any runs, lets the jobs work, and gives the dataset. */
export async function at(now, ...runs) {
  vi.useFakeTimers({ toFake: ["Date"], now: typeof now === "string" ? time(now) : now });
  if (runs.length > 0) await sendRuns(...runs);
  await sweepHealth();
  await runMonitors();
  return get("datasets/orders");
}

export const typesOf = ({ faults }) => faults.map(({ type }) => type);
export const monitors = (query = "") => get(`datasets/orders/monitors${query}`);
export const isWeekend = (when) => [0, 6].includes(new Date(when).getUTCDay());

/** `count` times that end with `last`, oldest first. */
export const timesUpTo = (last, count, step = DAY) =>
  Array.from({ length: count }, (_, index) => time(last) - (count - 1 - index) * step);

export function run(when, rest = {}) {
  const moment = typeof when === "string" ? time(when) : when;
  return {
    dataset: "orders",
    id: `run-${moment}`,
    at: isoTime(moment),
    checks: [{ name: "has_id", status: "pass" }],
    ...rest,
  };
}

/** Within 2% of `rows`, and the same for the same time. */
export const about = (rows, when) => Math.round(rows * (1 + Math.sin(when / 7919) / 50));

export const load = (when, received, rest = {}) => run(when, { rows: { received, dropped: 0 }, ...rest });
export const loads = (times, rows = 1000) => times.map((when) => load(when, about(rows, when)));
