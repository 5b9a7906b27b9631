import { groupBy, sumBy, sumOf } from "@/lib/model/collections";
import { type DayRange, eachDay } from "@/lib/model/ranges";
import { dayOf, HOUR, isoDay } from "@/lib/model/time";
import type { BacklogView } from "@/lib/model/views/quarantine-ledger";
import type { Closing } from "./summary";

/** Everything since the range began, so that the backlog can be worked back from the present. */
export interface Movements {
  open: number;
  /** By day, from the range's first. */
  arrivals: number[];
  closings: Closing[];
}

function rowsIn(closings: Closing[]): number {
  return sumBy(closings, (closing) => closing[3]);
}

function resolving(closings: Closing[]): Pick<BacklogView, "medianHours" | "longestHours"> {
  const byWait = closings.toSorted((a, b) => a[2] - b[2]);
  let toHalf = rowsIn(closings) / 2;
  const median = byWait.find((closing) => {
    toHalf -= closing[3];
    return toHalf <= 0;
  });
  const hours = (closing: Closing | undefined): number | null => (closing ? closing[2] / HOUR : null);
  return { medianHours: hours(median), longestHours: hours(byWait.at(-1)) };
}

export function backlogByDay({ open, arrivals, closings }: Movements, range: DayRange): Omit<BacklogView, "range"> {
  const since = closings.filter(([at]) => dayOf(at) >= range.first);
  const byDay = groupBy(since, ([at]) => dayOf(at));
  let backlog = open + rowsIn(since) - sumOf(arrivals);
  const days = eachDay(range).map((day) => {
    const closed = byDay.get(day) ?? [];
    const as = (state: Closing[1]): number => rowsIn(closed.filter((closing) => closing[1] === state));
    const arrived = arrivals[day - range.first] ?? 0;
    backlog += arrived - rowsIn(closed);
    const states = {
      released: as("released"),
      superseded: as("superseded"),
      discarded: as("discarded"),
      expired: as("expired"),
    };
    return { day: isoDay(day), arrived, backlog, ...states, ...resolving(closed) };
  });
  return { days, ...resolving(since.filter(([at]) => dayOf(at) <= range.last)) };
}
