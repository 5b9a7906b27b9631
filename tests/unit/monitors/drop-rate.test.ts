import { expect, test } from "vitest";
import { judgeDropRate, judgeDropRates } from "@/lib/monitors/drop-rate";
import { chance } from "../../support/series";

const load = (rate, received = 40_000) => ({ received, removed: Math.round(rate * received) });
const loads = (count, rate, received) =>
  Array.from({ length: count }, (_, index) => load(rate * (1 + Math.sin(index) / 10), received));
const jumps = (points) => judgeDropRates(points).flatMap(({ status }, index) => (status === "jump" ? [index] : []));

test("0.1% to 3% is a jump, and the expectation that rose is named, not the one that breaks most", () => {
  const usual = { received: 40_000, removed: 40, failures: { has_email: 2000, has_order_id: 8 } };
  const today = { received: 40_000, removed: 1200, failures: { has_email: 2010, has_order_id: 1168 } };
  expect(judgeDropRate([...Array(20).fill(usual), today])).toEqual({
    status: "jump",
    because:
      "Dropped 3% of 40,000 rows; usually 0.1%, and at most 0.2%. 1,168 rows (2.9%) broke has_order_id; usually 0.02%.",
    band: { low: 0, expected: 0.001, high: 0.002 },
    expectation: "has_order_id",
  });
});

test("no expectation is blamed when none rose", () => {
  const usual = { ...load(0.001), failures: { constructor: 40 } };
  const today = { ...load(0.03), failures: { constructor: 41 } };
  expect(judgeDropRate([...Array(9).fill(usual), today])).toMatchObject({ status: "jump", expectation: null });
});

test("a small batch needs more than a bad row or two", () => {
  const statusOf = (removed, received) => judgeDropRate([...loads(20, 0.001), { received, removed }]).status;
  expect([statusOf(1, 30), statusOf(3, 100), statusOf(1, 1)]).toEqual(["normal", "normal", "normal"]);
  expect([statusOf(15, 30), statusOf(30, 1000)]).toEqual(["jump", "jump"]);
});

test("a table that never drops a row may drop a few", () => {
  expect(jumps([...loads(20, 0), { received: 40_000, removed: 2 }, load(0.01)])).toEqual([21]);
});

test("a fall is no jump, and a high rate can still jump", () => {
  expect(jumps([...loads(20, 0.6), load(0), load(0.95)])).toEqual([21]);
});

test.each([
  [50, 0.02, 0],
  [1000, 0.001, 0],
  [1000, 0.01, 0.3],
  [1e6, 0.001, 0.3],
  [1e6, 0.001, 0.7],
])("batches of %i rows at a rate of %f, varying by %f, alarm under 1 time in 100", (received, rate, spread) => {
  const { normal, poisson } = chance(1);
  const noisy = () => ({ received, removed: poisson(received * rate * Math.exp(spread * normal())) });
  const histories = Array.from({ length: 40 }, () => Array.from({ length: 60 }, noisy));
  expect(histories.flatMap(jumps).length).toBeLessThan(22);
  const found = histories.filter((points) => judgeDropRate([...points, load(30 * rate, received)]).status === "jump");
  expect(found).toHaveLength(40);
});

test("past jumps stay out of the baseline, also those that came while it was learning", () => {
  const points = loads(30, 0.001).map((point, index) => ([1, 6, 10, 11, 20, 29].includes(index) ? load(0.03) : point));
  expect(jumps(points)).toEqual([6, 10, 11, 20, 29]);
  expect(judgeDropRate(points).band.expected).toBeCloseTo(0.001, 4);
});

test("a lasting rate is learned after five loads, and its cure after a few more", () => {
  const points = [...loads(20, 0.001), ...loads(40, 0.03), ...loads(8, 0.001), load(0.03)];
  expect(jumps(points)).toEqual([20, 21, 22, 23, 24, 68]);
});

test("an expected jump teaches a new rate at once, and is forgotten if the old one returns", () => {
  const taught = [...loads(20, 0.001), { ...load(0.03), expected: true }];
  expect(jumps([...taught, ...loads(9, 0.03), load(0.2)])).toEqual([30]);
  expect(jumps([...taught, ...loads(2, 0.001), load(0.03)])).toEqual([23]);
});

test("it is learning for five loads, and an empty load has no rate", () => {
  expect(judgeDropRate([]).status).toBe("learning");
  expect(judgeDropRate([...loads(4, 0.001), load(0, 0), load(0.5)]).status).toBe("learning");
  expect(judgeDropRate([...loads(5, 0.001), load(0, 0)])).toMatchObject({ status: "normal", band: null });
});

test("counts that cannot be are refused", () => {
  expect(() => judgeDropRate([{ received: 5, removed: 6 }])).toThrow("A load cannot remove 6 of 5 rows.");
});
