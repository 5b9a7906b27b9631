import { Cron } from "croner";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, isoTime, MINUTE } from "@/lib/model/time";
import { FRESHNESS_HISTORY, forecastUpdate, judgeFreshness, thinUpdates } from "@/lib/monitors/freshness";
import { at, chance, daysOf, START } from "../../support/series";

/** The runs of a cron schedule, each up to 5 minutes late. */
function runs(pattern, from, until, timezone = "UTC") {
  const { uniform } = chance(1);
  const cron = new Cron(pattern, timezone === "UTC" ? { utcOffset: 0 } : { timezone });
  const updates = [];
  for (let next = cron.nextRun(new Date(at(from))); +next <= at(until); next = cron.nextRun(next)) {
    updates.push({ at: +next + Math.round(uniform() * 5 * MINUTE) });
  }
  return updates;
}

const winter = (pattern, until = "2026-03-04T23:00") => runs(pattern, "2026-01-05T00:00", until);
const every = (gap, count, from = START) => Array.from({ length: count }, (_, index) => ({ at: from + index * gap }));
const without = (updates, ...dates) => updates.filter((update) => !dates.includes(isoTime(update.at).slice(0, 10)));

/** The dates of the updates that came after their deadline. */
function late(updates, options = {}) {
  return updates
    .filter((update, index) => update.at > (forecastUpdate(updates.slice(0, index), options)?.deadline ?? Infinity))
    .map((update) => isoTime(update.at).slice(0, 10));
}

describe("rhythms", () => {
  test.each([
    ["0 * * * *", "hourly", "2026-03-05T00:00", 1],
    ["0 */6 * * *", "every 6 hours", "2026-03-05T00:00", 2],
    ["0 2 * * *", "nightly at about 02:0", "2026-03-05T02:00", 4],
    ["0 14 * * *", "daily at about 14:0", "2026-03-05T14:00", 4],
    ["0 2 * * 1-5", "on weekdays at about 02:0", "2026-03-05T02:00", 4],
    ["0 2 * * 1,4", "on Mondays and Thursdays at about 02:0", "2026-03-05T02:00", 12],
    ["0 2 * * 1", "weekly on Mondays at about 02:0", "2026-03-09T02:00", 18],
    ["0 9-17 * * 1-5", "hourly on weekdays", "2026-03-05T09:00", 2],
    ["0 6,8,20 * * *", "several times a day", "2026-03-05T06:00", 3],
  ])("%s is %s, and never late while it keeps time", (pattern, rhythm, next, graceHours) => {
    const updates = winter(pattern);
    const forecast = forecastUpdate(updates);
    expect(forecast.rhythm).toContain(rhythm);
    expect(Math.abs(forecast.expectedAt - at(next))).toBeLessThan(10 * MINUTE);
    expect(forecast.deadline - at(next)).toBeLessThan(graceHours * HOUR);
    expect(late(updates.slice(0, 400))).toEqual([]);
  });

  test.each([
    [90 * MINUTE, "every 90 minutes"],
    [5 * HOUR, "every 5 hours"],
    [3 * DAY, "every 3 days"],
  ])("an interval of %i ms that ignores the clock is %s", (gap, rhythm) => {
    const updates = every(gap, 200);
    expect(late(updates)).toEqual([]);
    expect(forecastUpdate(updates)).toMatchObject({ rhythm, expectedAt: START + 200 * gap });
    expect(forecastUpdate(updates).deadline).toBeLessThan(START + 201 * gap);
  });

  test("months of any length are monthly", () => {
    const updates = runs("0 3 1 * *", "2025-01-01T00:00", "2026-12-02T00:00");
    expect(late(updates)).toEqual([]);
    expect(forecastUpdate(updates).rhythm).toBe("monthly");
    expect(forecastUpdate(updates).deadline).toBeLessThan(at("2027-01-10T00:00"));
  });

  test("a stream that pauses at weekends is thinned, so that its history reaches them", () => {
    const updates = every(MINUTE, 40 * 1440).filter((update) => ((update.at - START) / DAY) % 7 < 5);
    expect(thinUpdates(updates)).toHaveLength(FRESHNESS_HISTORY);
    expect(thinUpdates(thinUpdates(updates))).toEqual(thinUpdates(updates));
    expect(forecastUpdate(updates).deadline).toBeGreaterThan(START + 42 * DAY);
    const midweek = forecastUpdate(updates.slice(0, -2000));
    expect(midweek.rhythm).toBe("at least every half hour on weekdays");
    expect(midweek.deadline - midweek.lastAt).toBeLessThan(70 * MINUTE);
  });

  test("updates at random are irregular, seldom late, and stale in the end", () => {
    const { uniform } = chance(2);
    let time = START;
    const updates = Array.from({ length: 600 }, () => {
      time += Math.round(-10 * HOUR * Math.log(uniform()));
      return { at: time };
    });
    expect(late(updates).length).toBeLessThan(6);
    expect(forecastUpdate(updates).rhythm).toMatch(/^at irregular times, typically \d+ hours apart$/);
    expect(forecastUpdate(updates).deadline - time).toBeLessThan(4 * DAY);
  });

  test("a nightly burst of commits is one delivery", () => {
    const { uniform } = chance(3);
    const updates = winter("0 2 * * *").flatMap((night) => every(40 * MINUTE, 3 + Math.floor(uniform() * 5), night.at));
    expect(late(updates).filter((date) => date > "2026-01-19")).toEqual([]);
    expect(forecastUpdate(updates).deadline).toBeLessThan(at("2026-03-05T08:00"));
  });

  test("a source that skips one night in four is not late each time", () => {
    const { uniform } = chance(4);
    const updates = every(DAY, 400).filter(() => uniform() > 0.25);
    expect(late(updates).length).toBeLessThan(updates.length * 0.06);
  });
});

describe("verdicts", () => {
  const weekdays = (until) => forecastUpdate(every(DAY, until, START + 2 * HOUR).filter((_, day) => day % 7 < 5));

  test("a weekday table is fresh all weekend, and stale on Monday morning", () => {
    expect(judgeFreshness(weekdays(40), at("2026-02-15T23:00"))).toEqual({
      status: "fresh",
      because: "Usually updates on weekdays at about 02:00 UTC; the next update is due by 16 Feb 2026, 05:24 UTC.",
    });
    expect(judgeFreshness(weekdays(40), at("2026-02-16T08:00"))).toEqual({
      status: "stale",
      because:
        "Usually updates on weekdays at about 02:00 UTC; nothing since 13 Feb 2026, 02:00 UTC, so it is 6 hours late.",
    });
  });

  test("it is learning until six updates span a day", () => {
    for (const updates of [[], every(DAY, 5), every(HOUR, 24), every(0, 50)])
      expect(forecastUpdate(updates)).toBeNull();
    expect(forecastUpdate(every(DAY, 6))).not.toBeNull();
    expect(judgeFreshness(null, START).status).toBe("learning");
  });

  test("any updates give a deadline after the expected time, and that after the last update", () => {
    const gap = fc.oneof(fc.nat(HOUR), fc.nat(3 * DAY), fc.constantFrom(0, HOUR, DAY, 400 * DAY));
    fc.assert(
      fc.property(fc.array(fc.tuple(gap, fc.nat(9)), { maxLength: 40, size: "max" }), (gaps) => {
        let time = START;
        const updates = gaps.map(([length, mark]) => {
          time += length;
          return { at: time, expected: mark === 0 };
        });
        const forecast = forecastUpdate(updates, { timezone: "Asia/Kolkata", holidays: daysOf("2026-01-26") });
        fc.pre(forecast !== null);
        expect(forecast.expectedAt).toBeGreaterThan(time);
        expect(forecast.deadline).toBeGreaterThan(forecast.expectedAt);
        expect(judgeFreshness(forecast, time).because).not.toMatch(/NaN|undefined| 0 (hours|days)/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("updates out of order are refused", () => {
    expect(() => forecastUpdate(every(DAY, 9).reverse())).toThrow("oldest first");
  });
});

describe("changes of the clocks", () => {
  const seasons = [
    ["2026-02-09T00:00", "2026-04-20T00:00"],
    ["2026-09-14T00:00", "2026-11-23T00:00"],
  ];
  const schedules = [
    ["30 4 * * *", "America/New_York"],
    ["30 2 * * *", "Europe/Berlin"],
    ["30 0 * * 1-5", "Europe/London"],
    ["0 9-17 * * 1-5", "America/New_York"],
    ["0 */4 * * *", "Australia/Sydney"],
    ["0 8 * * 1", "Europe/Berlin"],
  ];

  test.each(schedules)("%s in %s is never late, whether or not the zone is given", (pattern, timezone) => {
    for (const [from, until] of seasons) {
      const updates = runs(pattern, from, until, timezone);
      const afterLearning = (date) => Date.parse(date) > at(from) + 14 * DAY;
      expect(late(updates).filter(afterLearning)).toEqual([]);
      expect(late(updates, { timezone }).filter(afterLearning)).toEqual([]);
    }
  });

  test("a missed night is still found on the night of the change, and the time is named locally", () => {
    const timezone = "America/New_York";
    const updates = runs("30 4 * * *", "2026-09-14T00:00", "2026-11-04T00:00", timezone);
    expect(late(without(updates, "2026-11-01"), { timezone })).toEqual(["2026-11-02"]);
    expect(forecastUpdate(updates, { timezone }).rhythm).toMatch(/^nightly at about 04:3\d America\/New_York$/);
  });
});

describe("holidays", () => {
  const holidays = daysOf("2026-01-19", "2026-02-16");

  test("a weekday table may rest on a holiday, and is due the day after", () => {
    const updates = without(winter("0 2 * * 1-5"), "2026-02-16");
    expect(late(updates)).toEqual(["2026-02-17"]);
    expect(late(updates, { holidays })).toEqual([]);
    expect(late(without(updates, "2026-02-17"), { holidays })).toEqual(["2026-02-18"]);
  });

  test("a table that loads the day before rests on the day after a holiday", () => {
    expect(late(without(winter("0 1 * * 2-6"), "2026-02-17"), { holidays })).not.toContain("2026-02-18");
  });

  test("a table that runs every day is due on a holiday too, unless it rested on the last one", () => {
    expect(late(without(winter("0 2 * * *"), "2026-02-16"), { holidays })).toEqual(["2026-02-17"]);
    expect(late(without(winter("0 2 * * *"), "2026-01-19", "2026-02-16"), { holidays })).toEqual(["2026-01-20"]);
  });
});

describe("what it learns", () => {
  const nightly = winter("0 2 * * *");

  test("past outages do not loosen the deadline", () => {
    const updates = without(nightly, "2026-02-05", "2026-02-12", "2026-02-20", "2026-02-21", "2026-03-02");
    expect(late(updates)).toHaveLength(4);
    expect(Math.abs(forecastUpdate(updates).deadline - forecastUpdate(nightly).deadline)).toBeLessThan(15 * MINUTE);
  });

  test("a run by hand does not put off the next night's", () => {
    const { deadline } = forecastUpdate([...nightly, { at: at("2026-03-04T15:00") }]);
    expect(deadline).toBeLessThan(at("2026-03-05T08:00"));
  });

  test("a new time of day is late once", () => {
    expect(late([...nightly, ...every(DAY, 40, at("2026-03-05T14:00"))])).toEqual(["2026-03-05"]);
  });

  test("a slower rhythm is learned after three gaps, or at once if one was expected", () => {
    const slower = every(7 * DAY, 12, at("2026-03-11T02:00"));
    expect(late([...nightly, ...slower])).toHaveLength(3);
    slower[0].expected = true;
    expect(late([...nightly, ...slower])).toEqual(["2026-03-11"]);
  });

  test("one expected weekend teaches the next, and leaves the weekdays as they were", () => {
    const updates = [...nightly, ...runs("0 2 * * 1-5", "2026-03-05T00:00", "2026-05-01T00:00")];
    updates[nightly.length + 2].expected = true;
    expect(late(without(updates, "2026-03-18"))).toEqual(["2026-03-09", "2026-03-19"]);
  });

  test("an expected silence moves the deadline to the next update", () => {
    const forecast = forecastUpdate(nightly, { excusedAt: at("2026-03-06T10:00") });
    expect(judgeFreshness(forecast, at("2026-03-07T02:30")).status).toBe("fresh");
    expect(judgeFreshness(forecast, at("2026-03-07T07:00")).status).toBe("stale");
  });
});
