import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, isoTime } from "@/lib/model/time";
import { judgeVolume, judgeVolumes, volumeHistorySteps } from "@/lib/monitors/volume";
import { at, chance, daysOf, isWeekday, START, series } from "../../support/series";

const office = (day) => (isWeekday(day) ? 1000 : 100);
const wobble = (day) => 1 + 0.02 * Math.sin(day * day);
const steady = (day) => 1000 * wobble(day);
const dateOf = (day) => new Date(START + day * DAY).getUTCDate();

/** The verdict on `rows` at step `day`, after a history that follows `rowsOn`. */
function judge(day, rows, rowsOn, options = {}) {
  return judgeVolume(
    series(day + 1, (index) => (index === day ? rows : rowsOn(index)), options.stepMs),
    options,
  );
}

/** The steps that are flagged. */
function alarms(points, options = {}) {
  return judgeVolumes(points, options).flatMap(({ status }, index) =>
    status === "incomplete" || status === "surplus" ? [(points[index].at - START) / (options.stepMs ?? DAY)] : [],
  );
}

function expecting(points, ...days) {
  return points.map((point) => ({ ...point, expected: days.includes((point.at - START) / DAY) }));
}

describe("the range", () => {
  test.each([8, 10, 14, 30, 90])("an outlier does not hide itself: 125 after %i days of 98 to 102", (days) => {
    const near100 = (day) => 98 + ((day * 3) % 5);
    expect(judge(days, 125, near100).status).toBe("surplus");
    expect(judge(days, 103, near100).status).toBe("normal");
    const { uniform } = chance(days);
    const statuses = Array.from({ length: 100 }, () => judge(days, 125, () => 97.5 + 5 * uniform()).status);
    expect(new Set(statuses)).toEqual(new Set(["surplus"]));
  });

  test("100 rows pass on a Saturday and are flagged on a Tuesday", () => {
    expect(judge(47, 100, office).status).toBe("normal");
    expect(judge(43, 100, office)).toEqual({
      status: "incomplete",
      because: "100 rows, 10% of the usual 1,000; expected 860 to 1,163.",
      band: { low: 860, expected: expect.closeTo(1000), high: 1163 },
    });
  });

  test("a join that duplicates is a surplus", () => {
    expect(judge(43, 2000, office).because).toBe("2,000 rows, 2.0 times the usual 1,000; expected 860 to 1,163.");
  });

  test("the band does not depend on the judged point", () => {
    expect(judge(40, 0, steady).band).toEqual(judge(40, 1e9, steady).band);
  });

  test("it is learning for a week, and says so", () => {
    expect(judge(6, 0, steady)).toMatchObject({
      status: "learning",
      band: null,
      because: expect.stringMatching(/^Learning/),
    });
    expect(judgeVolume([]).status).toBe("learning");
    expect(judge(7, 500, steady).status).toBe("incomplete");
  });

  test.each([0, 1, 2, 3, 4, 5, 6])("weekends never alarm in a history that begins on weekday %i", (first) => {
    const rowsOn = (day) => (day < first ? null : office(day) * wobble(day));
    expect(alarms(series(60, rowsOn))).toEqual([]);
    expect(judge(23, 500, rowsOn).status).toBe("incomplete");
  });

  test.each([1.03, 0.98])("it follows a trend of %f a day", (growth) => {
    const trend = (day) => 100 * office(day) * wobble(day) * growth ** day;
    expect(alarms(series(120, trend))).toEqual([]);
    expect(judge(120, trend(120) * 0.7, trend).status).toBe("incomplete");
    expect(Math.abs(judge(120, 0, trend).band.expected / trend(120) - 1)).toBeLessThan(0.07);
  });

  test.each([
    ["on weekdays", (day) => (isWeekday(day) ? steady(day) : null), 42],
    ["nothing at weekends", (day) => (isWeekday(day) ? steady(day) : 0), 42],
    ["weekly", (day) => (day % 7 === 0 ? steady(day) : null), 70],
    ["every third day", (day) => (day % 3 === 0 ? steady(day) : null), 60],
    ["monthly", (day) => (dateOf(day) === 5 ? steady(day) : null), 304],
  ])("a table that loads %s is judged on its own days", (_, rowsOn, day) => {
    expect(alarms(series(day, rowsOn))).toEqual([]);
    expect(judge(day, 500, rowsOn).status).toBe("incomplete");
  });

  test("the newest verdict is the chart's last", () => {
    const points = series(90, (day) => (day === 89 ? 400 : steady(day)));
    expect(judgeVolumes(points).at(-1)).toMatchObject(judgeVolume(points));
  });

  test("history past the bound is not read", () => {
    const points = series(600, steady);
    expect(judgeVolume(points)).toEqual(judgeVolume(points.slice(-volumeHistorySteps() - 1)));
  });
});

describe("noise", () => {
  test("a constant table may move a little, but not halve", () => {
    expect([95, 105, 50].map((rows) => judge(30, rows, () => 100).status)).toEqual(["normal", "normal", "incomplete"]);
    expect([0, 2, 500].map((rows) => judge(30, rows, () => 0).status)).toEqual(["normal", "normal", "surplus"]);
    expect([4, 8, 0].map((rows) => judge(30, rows, () => 6).status)).toEqual(["normal", "normal", "incomplete"]);
  });

  test.each([0.3, 2, 8, 40, 5000])("chance around %f rows a day alarms under 1 time in 200", (mean) => {
    const { poisson } = chance(1);
    const flagged = Array.from({ length: 40 }, () => alarms(series(100, () => poisson(mean)))).flat();
    expect(flagged.length).toBeLessThan(20);
  });

  test("an empty load is flagged however noisy the table is", () => {
    const { normal } = chance(2);
    expect(judge(60, 0, () => 500 * Math.exp(normal())).status).toBe("incomplete");
  });

  test("a table that is often empty at random learns that", () => {
    const { uniform } = chance(3);
    const flagged = alarms(series(200, (day) => (uniform() < 0.3 ? 0 : steady(day))));
    expect(flagged.filter((day) => day > 40).length).toBeLessThan(5);
  });
});

describe("what it learns", () => {
  test("past incidents do not move or widen the band", () => {
    const faults = { 20: 0, 27: 500, 28: 500, 29: 500, 34: 2000, 38: 400 };
    const after = judge(41, 700, (day) => faults[day] ?? steady(day));
    const clean = judge(41, 700, steady);
    expect(after.status).toBe("incomplete");
    for (const edge of ["low", "high"]) expect(after.band[edge] / clean.band[edge]).toBeCloseTo(1, 1);
  });

  test.each([0, 3, 6])("a fault on day %i, while it was learning, is soon forgotten", (faulty) => {
    for (const fault of [0, 400, 3000]) {
      const rowsOn = (day) => (day === faulty ? fault : steady(day));
      expect(alarms(series(60, rowsOn))).toEqual([]);
      expect(judge(28, 500, rowsOn).status).toBe("incomplete");
    }
  });

  test.each([0.4, 3])("a level that is %f times the old one is learned after five days", (factor) => {
    const rowsOn = (day) => office(day) * wobble(day) * (day < 45 ? 1 : factor);
    expect(alarms(series(90, rowsOn))).toEqual([45, 46, 47, 48, 49]);
    expect(judge(57, 500 * factor, rowsOn).status).toBe("incomplete");
  });

  test("idle weekends do not keep a new level from being learned", () => {
    const rowsOn = (day) => (isWeekday(day) ? steady(day) * (day < 45 ? 1 : 0.4) : 0);
    expect(alarms(series(90, rowsOn))).toEqual([45, 46, 49, 50, 51]);
  });

  test("the cure of a long fault is no surplus", () => {
    expect(alarms(series(90, (day) => steady(day) * (day >= 40 && day < 50 ? 0.5 : 1)))).toEqual([40, 41, 42, 43, 44]);
  });

  test("a dead feed never becomes the usual", () => {
    const points = series(200, (day) => (day < 40 || day >= 190 ? steady(day) : 0));
    expect(alarms(points)).toEqual(Array.from({ length: 150 }, (_, index) => 40 + index));
  });

  test("nor does a dead hourly feed whose nights were quiet", () => {
    const rowsOn = (hour) => (hour >= 21 * 24 ? 0 : hour % 24 < 8 ? 2 : 30);
    expect(judge(31 * 24 + 12, 0, rowsOn, { stepMs: HOUR }).status).toBe("incomplete");
  });

  test("an expected point does not excuse worse ones after it", () => {
    const rowsOn = (day) => (day === 40 ? 600 : day === 41 || day === 42 ? 0 : steady(day));
    expect(alarms(expecting(series(60, rowsOn), 40))).toEqual([41, 42]);
  });

  test("a table that starts to fill is learned", () => {
    expect(alarms(series(90, (day) => (day < 30 ? 0 : steady(day))))).toEqual([30, 31, 32, 33, 34]);
  });

  test("a new weekly batch is learned after three weeks", () => {
    expect(alarms(series(120, (day) => steady(day) * (day > 40 && day % 7 === 0 ? 3 : 1)))).toEqual([42, 49, 56]);
  });

  test("one expected point teaches a new level at once", () => {
    const points = expecting(
      series(60, (day) => steady(day) * (day < 40 ? 1 : day === 45 ? 0.2 : 0.4)),
      40,
    );
    expect(alarms(points)).toEqual([45]);
    expect(judgeVolumes(points)[40].because).toMatch(/^\d+ rows, marked as expected; the range was/);
  });

  test("an expected point that was a single one leaves the old level in force", () => {
    const rowsOn = (day) => ([40, 44].includes(day) ? 400 : steady(day));
    expect(alarms(expecting(series(60, rowsOn), 40))).toEqual([44]);
  });

  test("one expected point teaches a weekly batch", () => {
    const rowsOn = (day) => steady(day) * (day > 40 && day % 7 === 0 ? 3 : 1);
    expect(alarms(expecting(series(120, rowsOn), 42))).toEqual([]);
  });

  test("an expected pause may last, and may end", () => {
    const rowsOn = (day) => (day >= 40 && day < 60 ? 0 : steady(day));
    expect(alarms(expecting(series(90, rowsOn), 40))).toEqual([]);
  });
});

describe("the calendar", () => {
  const monthEnd = (day) => steady(day) * (dateOf(day + 1) === 1 ? 3 : 1);

  test("a month-end batch is learned from two, and is then missed when it does not come", () => {
    expect(alarms(series(365, monthEnd))).toEqual([26, 54]);
    const june30 = 176;
    expect(judge(june30, 1000, monthEnd)).toMatchObject({
      status: "incomplete",
      because: expect.stringMatching(/at the end of a month/),
    });
    expect(judge(june30 - 10, 3000, monthEnd).status).toBe("surplus");
  });

  test("one expected month end teaches the next", () => {
    expect(alarms(expecting(series(365, monthEnd), 26))).toEqual([]);
  });

  test("a batch on a month's last working day is learned too", () => {
    const isLast = (day) => dateOf(day + (day % 7 === 4 ? 3 : 1)) < dateOf(day);
    const rowsOn = (day) => (isWeekday(day) ? steady(day) * (isLast(day) ? 3 : 1) : null);
    expect(alarms(series(365, rowsOn))).toHaveLength(2);
  });

  test("a public holiday may look like a weekend, but not be empty", () => {
    const holidays = daysOf("2026-02-16");
    expect(judge(42, 90, office).status).toBe("incomplete");
    expect(judge(42, 90, office, { holidays })).toMatchObject({
      status: "normal",
      because: expect.stringMatching(/on a public holiday/),
    });
    expect(judge(42, 0, office, { holidays }).status).toBe("incomplete");
    expect(judge(42, 0, (day) => (isWeekday(day) ? 1000 : null), { holidays }).status).toBe("normal");
  });

  test("a holiday stays out of the baseline", () => {
    const after = judge(49, 0, (day) => (day === 42 ? 90 : office(day)), { holidays: daysOf("2026-02-16") });
    expect(after.band).toMatchObject({ low: 860, high: 1163 });
  });

  test.each([
    ["spring", "2026-02-01T00:00", "2026-03-12T14:00"],
    ["autumn", "2026-10-01T00:00", "2026-11-05T14:00"],
  ])("office hours in New York survive the %s change of clocks", (_, from, faulty) => {
    const hourIn = new Intl.DateTimeFormat("en-GB", { timeZone: "America/New_York", hour: "numeric" });
    const points = Array.from({ length: 45 * 24 }, (_, index) => {
      const time = at(from) + index * HOUR;
      const hour = Number(hourIn.format(time));
      return { at: time, rows: time === at(faulty) ? 500 : hour >= 9 && hour < 17 ? 1000 : 50 };
    });
    const flagged = alarms(points, { stepMs: HOUR, timezone: "America/New_York" });
    expect(flagged.map((hour) => isoTime(START + hour * HOUR))).toEqual([`${faulty}:00Z`]);
  });

  test("a load's weekday is that of its own zone", () => {
    // 23:30 UTC in winter and 00:30 UTC a day later are the same weekday in Tokyo.
    const points = series(60, office).map((point, day) => ({
      ...point,
      at: point.at + (day < 40 ? -0.5 : 0.5) * HOUR,
    }));
    expect(alarms(points, { timezone: "Asia/Tokyo" })).toEqual([]);
    expect(alarms(points)).not.toEqual([]);
  });
});

test("any counts give an ordered band of finite numbers, and a status that agrees with it", () => {
  const rows = fc.oneof(fc.nat(3), fc.nat(2000), fc.constantFrom(0, 1000, 1e15, null));
  const stretch = fc.tuple(rows, fc.integer({ min: 1, max: 25 }), fc.nat(9));
  fc.assert(
    fc.property(fc.array(stretch, { maxLength: 25, size: "max" }), (stretches) => {
      const counts = stretches.flatMap(([count, days]) => Array(days).fill(count));
      const marked = stretches.map(([, days, mark], index) => (mark === 0 ? days * index : -1));
      const points = expecting(
        series(counts.length, (day) => counts[day]),
        ...marked,
      );
      const wrong = judgeVolumes(points, { holidays: daysOf("2026-01-06", "2026-02-16") }).filter(
        ({ status, band, because }, index) =>
          band &&
          (!(band.low >= 0 && band.low <= band.expected && band.expected <= band.high && band.high < Infinity) ||
            (status === "incomplete" && points[index].rows >= band.low) ||
            (status === "surplus" && points[index].rows <= band.high) ||
            /NaN|∞|Infinity/.test(because)),
      );
      expect(wrong).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("bad input is refused with its cause", () => {
  const point = { at: START, rows: 1 };
  expect(() => judgeVolume([{ ...point, rows: Number.NaN }])).toThrow("A row count must be 0 or more, but got NaN.");
  expect(() => judgeVolume([point, { ...point, at: 0 }])).toThrow("oldest first");
  expect(() => judgeVolume([point], { stepMs: 7 * HOUR })).toThrow("does not divide a day");
  expect(() => judgeVolume([point], { timezone: "Mars/Olympus" })).toThrow('Unknown time zone "Mars/Olympus"');
});
