import { expect, test } from "vitest";
import { diffContracts } from "@/lib/model/contract/diff";
import { parseContract } from "@/lib/model/contract/parse";
import { nextSlots } from "@/lib/model/cron";
import { isoTime } from "@/lib/model/time";

const parse = (lines) => parseContract(`dataset: orders\n${lines}\n`, { name: "orders.yml" }).contract;

test.each([
  ["schedule: 30 2 * * *", { cron: "30 2 * * *" }],
  ['schedule: " 30  2 *\u00a0* mon-fri "', { cron: "30 2 * * mon-fri" }],
  ['schedule: "@hourly"', { cron: "@hourly" }],
  ["schedule:\n  cron: 0 2,14 L * *\n  timezone: Asia/Tokyo", { cron: "0 2,14 L * *", timezone: "Asia/Tokyo" }],
])("%j is read", (lines, schedule) => {
  expect(parse(lines).schedule).toEqual(schedule);
});

test.each([
  ["schedule: 0 25 * * *", /^orders.yml:2: .*"25" is not an hour \(0-23\)/],
  ["schedule:\n  timezone: UTC\n  cron: 0 2 * * FUNDAY", /^orders.yml:4: .*is not a weekday/],
  ["schedule: 0 0 2 * * ?", /:2: .*five fields/],
  ["schedule: 0 0 31 2 *", /:2: .*never comes/],
  ["schedule: 5/10 * * * *", /:2: .*like \*\/10/],
  ["schedule: daily", /:2: .*write "@daily"/],
  ["schedule: 02:30", /:2: .*five fields/],
  ["schedule: 5", /:2: .*five fields/],
  ["schedule: CRON_TZ=Europe/Paris 0 2 * * *", /:2: .*time zone goes beside it/],
  ["schedule: */5 * * * *", /:2: .*in quotes/],
  ["schedule: * * * * *", /:2: .*in quotes/],
  ["schedule: @daily", /:2: .*in quotes/],
  ["schedule: { cron: 0 2,14 * * * }", /:2: .*holds a comma/],
  ["schedule:\n  cron: 0 2 * * *\n  timezone: Paris", /:4: .*not a time zone/],
  ["schedule:\n  cron: 0 2 * * *\n  timezon: UTC", /:4: .*Did you mean "timezone"/],
])("%j is refused at its line", (lines, message) => {
  expect(() => parse(lines)).toThrow(message);
});

/** One slot at a time, each from the one before, as the scheduler asks. */
function slots(cron, timezone, from, count) {
  const found = [Date.parse(from)];
  while (found.length <= count) found.push(nextSlots({ cron, timezone }, found.at(-1), 1)[0]);
  return found.slice(1).map((time) => isoTime(time).slice(5, 16));
}

test.each([
  ["that the clocks skip", "30 2 * * *", "2027-03-27T00:00Z", ["03-27T01:30", "03-28T01:00", "03-29T00:30"]],
  ["that they repeat", "30 2 * * *", "2027-10-30T00:00Z", ["10-30T00:30", "10-31T00:30", "11-01T01:30"]],
  ["in a list, skipped", "30 2,14 * * *", "2027-03-27T20:00Z", ["03-28T01:00", "03-28T12:30", "03-29T00:30"]],
  ["in a list, repeated", "30 2,14 * * *", "2027-10-30T20:00Z", ["10-31T00:30", "10-31T13:30", "11-01T01:30"]],
  ["asked for within the repeat", "30 2 * * *", "2027-10-31T01:10Z", ["11-01T01:30"]],
])("a time %s runs once", (_what, cron, from, expected) => {
  expect(slots(cron, "Europe/Paris", from, expected.length)).toEqual(expected);
});

test("a midnight that does not exist runs once, and an hourly schedule keeps to real hours", () => {
  expect(slots("@daily", "America/Santiago", "2027-09-04T12:00Z", 2)).toEqual(["09-05T04:00", "09-06T03:00"]);
  for (const day of ["03-28", "10-31"]) {
    const hours = ["00", "01", "02"].map((hour) => `${day}T${hour}:15`);
    expect(slots("15 * * * *", "Europe/Paris", `2027-${day}T00:00Z`, 3)).toEqual(hours);
  }
});

test("a changed schedule is listed, and breaks nothing", () => {
  expect(diffContracts(parse("schedule: 0 2 * * *"), parse("schedule: 0 3 * * *"))).toEqual([
    { breaking: false, text: 'The schedule changed from "0 2 * * *" in UTC to "0 3 * * *" in UTC.' },
  ]);
});
