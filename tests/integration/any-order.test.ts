// @module-tag long
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, dayOf, HOUR, isoTime } from "@/lib/model/time";
import { importText, sendRuns } from "@/tests/support/api";
import { hasSamples, readRecentFixture, readSample } from "@/tests/support/samples";
import { storedDataset, storedState } from "@/tests/support/state";
import { resetStore, withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const MIDNIGHT = dayOf(Date.now()) * DAY;

/** The items in random order, some twice, cut into pieces. */
const piecesOf = (items) =>
  fc
    .tuple(fc.shuffledSubarray(items, { minLength: items.length }), fc.subarray(items), fc.integer({ min: 1, max: 4 }))
    .map(([shuffled, repeated, size]) => {
      const all = [...shuffled, ...repeated];
      return Array.from({ length: Math.ceil(all.length / size) }, (_, index) =>
        all.slice(index * size, (index + 1) * size),
      );
    });

const check = (name) =>
  fc.record({
    name: fc.constant(name),
    status: fc.constantFrom("pass", "pass", "pass", "warn", "fail", "error", "skipped"),
  });

const run = fc
  .record({
    dataset: fc.constantFrom("a", "b"),
    // Few distinct times, so that ties, shared days and silences of over a week all occur.
    at: fc.tuple(fc.constantFrom(1, 2, 3, 6, 15, 16, 30), fc.constantFrom(0, 5, 23)),
    checks: fc.subarray(["x", "y", "z"]).chain((names) => fc.tuple(...names.map(check))),
    load: fc.option(fc.record({ received: fc.constantFrom(0, 10, 60, 1000), share: fc.constantFrom(0, 0.02, 0.1) })),
    stopped: fc.constantFrom(false, false, false, true),
    delivery: fc.constantFrom(null, null, "monday", "tuesday"),
    owner: fc.constantFrom(null, null, "sales", "finance"),
    parts: fc.constantFrom(0, 0, 2),
  })
  .map(({ at: [days, hours], load, stopped, parts, ...rest }) => {
    const quarantined = Math.floor((load?.received ?? 0) * (load?.share ?? 0));
    const quarantine = quarantined > 0 ? [{ reasons: ["x"], values: { id: "1" } }] : undefined;
    const rows = load ? { rows: { received: load.received, quarantined }, stopped, quarantine } : {};
    const at = (part) => isoTime(MIDNIGHT - (days + part) * DAY + hours * HOUR);
    if (parts === 0) return [{ ...rest, ...rows, at: at(0) }];
    return [0, 1].map((part) => ({ ...rest, ...rows, at: at(part), part }));
  });

const history = fc
  .array(run, { minLength: 1, maxLength: 14, size: "max" })
  .map((runs) => runs.flatMap((parts, index) => parts.map((part) => ({ ...part, id: `run-${index}` }))));

test("run records give the same state at once, one by one in time order, or shuffled with repeats", async () => {
  const property = fc.asyncProperty(
    history.chain((runs) => fc.tuple(fc.constant(runs), piecesOf(runs))),
    async ([runs, pieces]) => {
      await resetStore();
      await sendRuns(...runs);
      const expected = await storedState();
      for (const sending of [pieces, runs.toSorted((a, b) => a.at.localeCompare(b.at)).map((each) => [each])]) {
        await resetStore();
        for (const piece of sending) await sendRuns(...piece);
        expect(await storedState()).toEqual(expected);
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 25), endOnFailure: true });
});

/** While a piece from the middle of a log is missing, a view can be taken for a table. It ends up retired. */
async function liveState() {
  const state = await storedState();
  const retired = state.datasets.filter(({ health, lastRunAt }) => health === "retired" && lastRunAt === null);
  const isLive = (row) =>
    !retired.some(({ name }) => [row.name, row.datasetId, row.fromId].some((each) => each?.endsWith(name)));
  return Object.fromEntries(Object.entries(state).map(([table, rows]) => [table, rows.filter(isLive)]));
}

async function expectAnyOrder(text, numRuns = 3) {
  await importText("whole", text);
  const expected = await storedState();
  expect(expected.datasets.length).toBeGreaterThan(1);
  const property = fc.asyncProperty(piecesOf(text.trim().split("\n")), async (pieces) => {
    await resetStore();
    for (const piece of pieces) await importText("piece", piece.join("\n"));
    expect(await liveState()).toEqual(expected);
  });
  await fc.assert(property, { seed: 11, numRuns, endOnFailure: true });
}

test.each(["lakeflow/events.ndjson", "openlineage/events.ndjson"])(
  "%s gives the same state in any pieces and order",
  (path) => expectAnyOrder(readRecentFixture(path), 8),
);

describe.skipIf(!hasSamples)("other projects' samples", () => {
  test.each([
    "databricks-event-log/synthetic-table.ndjson",
    "openlineage/airflow-dags.ndjson",
    "openlineage/gen-dbt-build.ndjson",
    "openlineage/spark-column-lineage.ndjson",
    "openlineage/spark-hive.ndjson",
  ])("%s gives the same state in any pieces and order", (path) => expectAnyOrder(readSample(path)));
});

describe("a newer manifest", () => {
  const older = readRecentFixture("dbt/target/manifest.json");
  const results = readRecentFixture("dbt/target/run_results.json");
  const manifest = JSON.parse(older);
  manifest.metadata.generated_at = isoTime(Date.now() - 1000);
  manifest.exposures = {};
  manifest.nodes = Object.fromEntries(
    Object.entries(manifest.nodes)
      .filter(([id]) => !id.startsWith("test."))
      .slice(0, 1),
  );
  const newer = JSON.stringify(manifest);

  test("retires what it omits, whether it comes before or after the older one", async () => {
    for (const text of [older, results, newer]) await importText("file", text);
    const expected = await storedState();
    expect(expected.datasets.filter(({ health }) => health === "retired").length).toBeGreaterThan(1);
    expect(expected.checks.filter(({ status, omittedAt }) => status === "fail" && omittedAt === null)).toEqual([]);
    expect(expected.edges.some(({ omittedAt }) => omittedAt !== null)).toBe(true);
    await resetStore();
    for (const text of [newer, older, results]) await importText("file", text);
    expect(await storedState()).toEqual(expected);
  });

  test("brings back what it declares again", async () => {
    for (const text of [older, newer]) await importText("file", text);
    const retired = (await storedState()).datasets.find(
      ({ health, type }) => health === "retired" && type === "dataset",
    );
    const again = JSON.parse(older);
    again.metadata.generated_at = isoTime(Date.now());
    await importText("file", JSON.stringify(again));
    expect(await storedDataset(retired.name)).toMatchObject({ health: "unmonitored" });
  });
});
