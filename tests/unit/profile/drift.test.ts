import { expect, test } from "vitest";
import { maskProfile } from "@/lib/model/profile/mask";
import { describeDrift, driftedColumns, judgeDrift } from "@/lib/monitors/drift/judge";
import { profileOf, randomFrom, times } from "../../support/profiles";

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const pick = (random, values) => values[Math.floor(random() * values.length)];

/** The verdict on one column, drawn twice. */
function judge(rows, before, after, name = "amount") {
  const [old, now] = [before, after].map((make, side) => {
    const random = randomFrom(side + 1);
    return profileOf({ [name]: times(rows, (row) => make(random, row)) });
  });
  return judgeDrift(old, now).overall[0];
}

test("draws from the same data do not drift, at any size", () => {
  const draw = (seed, rows) => {
    const random = randomFrom(seed);
    const column = (make) => times(rows, make);
    return profileOf(
      {
        amount: column(() => Math.exp(normal(random))),
        quantity: column(() => Math.floor(random() ** 3 * 9)),
        note: column(() => (random() < 0.3 ? null : "x".repeat(random() * 9) + Math.floor(random() ** 4 * 5000))),
        city: column(() => `city ${Math.floor(random() ** 3 * 80)}`),
        plan: column(() => pick(random, ["free", "free", "free", "team", "pro"])),
      },
      "plan",
    );
  };
  const alarms = times(120, (seed) => {
    const sizes = [8, 40, 200, 1500];
    return describeDrift(judgeDrift(draw(seed, sizes[seed % 4]), draw(seed + 1000, sizes[(seed >> 2) % 4])));
  });
  expect(alarms.filter(Boolean)).toEqual([]);
});

test("a shift must be large, and beyond chance", () => {
  const shifted = (by) => (random) => 100 + normal(random) + by;
  expect(judge(2000, shifted(0), shifted(0.5))).toMatchObject({
    status: "drifted",
    plain: expect.stringMatching(/^At least (1[6-9]|2[0-2])% of its values moved up\.$/),
    full: expect.stringMatching(/the median went from (99\.9|100\.0)\d* to 100\.[45]/),
  });
  expect(judge(30_000, shifted(0), shifted(0.1)).status).toBe("steady");
  expect(judge(40, shifted(0), shifted(0.5)).status).toBe("steady");
  expect(judge(10, shifted(0), shifted(0.5)).status).toBe("unjudged");
});

test("a wider spread around the same median is drift", () => {
  const verdict = judge(2000, normal, (random) => 3 * normal(random));
  expect(verdict.full).toMatch(/of its values moved: the middle 80% span -3\.\d+ to 3\.\d+, and spanned -1\./);
});

test("a null rate drifts by the size of its change, not by points", () => {
  const nullEvery = (every) => (random, row) => (row % every === 0 ? null : random());
  expect(judge(5000, (random) => random(), nullEvery(50)).plain).toBe("2% of its rows are null, up from 0%.");
  expect(judge(5000, nullEvery(5), (random, row) => (row % 50 < 11 ? null : random())).status).toBe("steady");
  expect(judge(50, (random) => random(), nullEvery(50)).status).toBe("steady");
});

test("categories that are new, have vanished or changed their shares are named", () => {
  const cycle = (values) => (_, row) => values[row % values.length];
  const usual = cycle(["EUR", "EUR", "EUR", "USD"]);
  const withRare = (random, row) => (row % 100 === 0 ? "CHF" : usual(random, row));
  const full = (before, after) => judge(4000, before, after, "currency").full;
  expect(full(usual, withRare)).toBe('"CHF" appeared, with a share of 1%.');
  expect(full(withRare, usual)).toBe('"CHF" vanished, from a share of 1%.');
  expect(full(usual, cycle(["EUR", "USD"]))).toBe('Its mix of values changed by 25%: "EUR" went from 75% to 50%.');
  expect(judge(4000, cycle([200, 404]), (_, row) => (row % 50 ? [200, 404][row % 2] : 500), "status").full).toMatch(
    /^"500" appeared/,
  );
  expect(judge(300, usual, withRare, "currency").status).toBe("steady");
});

test("codes that lose their leading zeros change their pattern", () => {
  const zip = (random) => String(Math.floor(1000 + random() * 30_000));
  const verdict = judge(2000, (random) => zip(random).padStart(5, "0"), zip, "zip");
  expect(verdict.full).toMatch(/^The pattern "9999" appeared, with a share of [23]\d(\.\d)?%\.$/);
});

test.each([
  ["order_id", (day, row) => day * 1000 + row],
  ["sequence", (day, row) => day * 1000 + row],
  ["batch_id", (day) => `batch ${day}`],
  ["reference", (day, row) => `ORD-${day * 9000 + row}`],
  ["created", (day, row) => new Date(Date.UTC(2027, 0, day, 0, row))],
  ["seen", (day, row) => 1_800_000_000 + day * 86_400 + row * 60],
  ["loaded", (day) => 20270100 + day],
  ["file", (day) => `orders-2027-01-0${day}.csv`],
])("%s is meant to change, and does not drift", (name, make) => {
  const on = (day) => (_, row) => make(day, row);
  expect(judge(500, on(1), on(2), name).status).toBe("steady");
});

test("an id still drifts when it goes missing or changes its form, and amount_paid is no id", () => {
  const id = (_, row) => `ORD-${row}`;
  expect(judge(500, id, (_, row) => (row % 5 ? `ORD-${row}` : null), "order_id").plain).toMatch(
    /20% of its rows are null/,
  );
  expect(judge(500, id, (_, row) => `ord_${row}`, "order_id").full).toMatch(/"a_9"/);
  expect(judge(500, normal, (random) => normal(random) + 2, "paid").status).toBe("drifted");
});

test("a column that is new, gone or of another type is drift, and a respelt one is not", () => {
  const [numbers, texts] = [times(50, (row) => row % 5), times(50, () => "x")];
  const drift = judgeDrift(
    profileOf({ old: numbers, size: numbers, "Ship To": texts }),
    profileOf({ added: numbers, size: texts, ship_to: texts }),
  );
  expect(drift.overall.map(({ column, status, plain }) => [column, status === "drifted" && plain])).toEqual([
    ["size", "Its type changed from bigint to text."],
    ["ship_to", false],
    ["added", "The column is new."],
    ["old", "The column is gone."],
  ]);
});

test("a small segment drifts although the whole does not", () => {
  const draw = (seed, by) => {
    const random = randomFrom(seed);
    const model = times(6000, (row) => (row % 25 === 0 ? "v2" : "v1"));
    return profileOf({ model, score: model.map((name) => normal(random) + (name === "v2" ? by : 0)) }, "model");
  };
  const drift = judgeDrift(draw(1, 0), draw(2, -1.5));
  expect(drift.overall.map(({ status }) => status)).toEqual(["steady", "steady"]);
  expect(drift.segments.map(([{ status }]) => status)).toEqual(["drifted", "steady"]);
  expect(describeDrift(drift)).toMatch(/^score drifted in a segment: at least \d+% of its values moved down\.$/);
});

test("counts alone show a masked column that a default has filled", () => {
  const masked = (make) => maskProfile(profileOf({ email: times(200, make) }), new Set());
  const drift = judgeDrift(
    masked((row) => `${row}@example.com`),
    masked(() => "none@example.com"),
  );
  expect(describeDrift(drift)).toBe(
    "email drifted: all 200 of its values are the same, where it had 200 distinct values.",
  );
  expect(
    driftedColumns(
      judgeDrift(
        masked((row) => `a${row}`),
        masked((row) => `${row}!`),
      ),
    ),
  ).toEqual([]);
});
