import { DAY, dayOf, isoDay, isoTime } from "@/lib/model/time";

const today = dayOf(Date.now());
let sent = 0;

/** The ISO day this many UTC days ago. */
export const day = (ago) => isoDay(today - ago);

/** A run at the start of that day. Each is a millisecond later than the one made before it. */
export function runOn(dataset, ago, rest = {}) {
  sent += 1;
  return { dataset, id: `run-${sent}`, at: isoTime((today - ago) * DAY + sent), ...rest };
}

export const auditOn = (dataset, ago, status, rest = {}) =>
  runOn(dataset, ago, { checks: [{ name: "unique_id", kind: "uniqueness", status }], ...rest });

export const loadOn = (dataset, ago, received, dropped, rest = {}) =>
  runOn(dataset, ago, {
    rows: { received, dropped },
    checks: [{ name: "has_id", kind: "validity", action: "drop", failed: dropped, passed: received - dropped }],
    ...rest,
  });
