import { Cron, type CronOptions } from "croner";

export interface Timetable {
  cron: string;
  timezone: string;
}

/** By this rule a list of times, like a single time, runs once when the clocks skip or repeat it. */
const RULES = { mode: "5-part", fixedTimeRule: "no-wildcard" } satisfies CronOptions;

const FIELDS: Record<string, string> = {
  minute: "a minute (0-59)",
  hour: "an hour (0-23)",
  day: "a day of the month (1-31, or L for the last)",
  month: "a month (1-12, or JAN-DEC)",
  dayOfWeek: "a weekday (0-7, or MON-SUN)",
};

const NICKNAME = /^@(hourly|daily|midnight|weekly|monthly|yearly|annually)$/i;

/** What is wrong with a cron expression, if anything. */
export function cronFault(cron: string): string | undefined {
  if (NICKNAME.test(cron)) return undefined;
  if (NICKNAME.test(`@${cron}`)) return `write "@${cron.toLowerCase()}", with the quotes`;
  const fields = cron.split(" ");
  if (fields.length !== 5 || cron.length > 500) {
    const hint = /TZ=|[a-z]\/[a-z]|UTC/i.test(cron) ? ". A time zone goes beside it: { cron: ..., timezone: ... }" : "";
    return `needs five fields (minute, hour, day of the month, month, weekday), like "30 2 * * *"${hint}`;
  }
  // Croner would take these for a date, and for a rule that no other cron has.
  if (/[:+]/.test(cron)) return 'cannot hold ":" or "+". 02:30 each day is "30 2 * * *"';
  const checked = Cron.validate(cron, RULES);
  if (!checked.valid) {
    const field = FIELDS[checked.field ?? ""];
    const step = /^(\d+)\/(\d+)$/.exec(checked.value ?? "");
    const hint = step ? `. A step follows * or a range, like */${step[2]}` : "";
    return field ? `"${checked.value}" is not ${field}${hint}` : checked.message.replace(/^CronPattern: /, "");
  }
  // With an offset, since loading a time zone would slow every check.
  return new Cron(cron, { ...RULES, utcOffset: 0 }).nextRun() ? undefined : "names a day that never comes";
}

/** The first times of a timetable that come after `time`. */
export function nextSlots({ cron, timezone }: Timetable, time: number, count: number): number[] {
  return new Cron(cron, { ...RULES, timezone }).nextRuns(count, new Date(time)).map((slot) => slot.getTime());
}
