import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { finishJoins } from "@/lib/services/quarantine/tables/finish";
import { call, get, importText, ok, sendRuns } from "../support/api";
import { newSite, sql } from "../support/engine";
import { act, balancedLedger, dataset, newPipeline, rowsOf } from "../support/quarantine";
import {
  badRows,
  daysAgo,
  importLog,
  importPath,
  importTable,
  lines,
  loads,
  update,
} from "../support/quarantine-tables";
import { storedRows, storedState } from "../support/state";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();

const health = () => get(`datasets/${dataset}`);

describe("a quarantine table's rows and its dataset's loads", () => {
  test("add up to what the pipeline received, and a load with no bad rows counts too", async () => {
    await importLog(update(daysAgo(3), 900), update(daysAgo(2), 1000), update(daysAgo(1), 970));
    const account = await importTable([
      ...badRows(100, daysAgo(3, "02:01:00")),
      ...badRows(30, daysAgo(1, "02:04:30"), 100),
    ]);
    expect(account).toMatchObject({
      format: "quarantine table",
      lines: expect.arrayContaining([{ what: "quarantined rows", added: 130, known: 0 }]),
    });
    expect(await loads()).toEqual([
      [1000, 0, 100],
      [1000, 0, 0],
      [1000, 0, 30],
    ]);
    expect(await balancedLedger()).toMatchObject({ received: 3000, accepted: 2870, pending: 130, external: 0 });
    expect(await health()).toMatchObject({ health: "healthy", dropRate: 0.03 });
  });

  test("give no drop rate until the load is reported, and then keep their ids and a steward's work", async () => {
    const { notes } = await importTable(badRows(100, daysAgo(1, "02:01:00")));
    expect(notes.join()).toContain("100 rows are in the quarantine of shop.orders but in no drop rate");
    expect(await health()).toMatchObject({ health: "unmonitored", dropRate: null });
    const [first] = await rowsOf();
    await act("discard", { filter: { ids: [first.id] }, reason: "A test order" });
    await importLog(update(daysAgo(1), 900));
    expect(await loads()).toEqual([[1000, 0, 100]]);
    expect(await health()).toMatchObject({ health: "unhealthy", dropRate: 0.1 });
    expect(await rowsOf({ ids: [first.id] })).toMatchObject([
      { state: "discarded", run: expect.stringContaining(dataset) },
    ]);
    expect(await balancedLedger()).toMatchObject({ pending: 99, discarded: 1 });
  });

  test("are parted between loads that arrive later, even while a batch holds some", async () => {
    const pipeline = newPipeline({ columns: { id: "bigint", email: "text" }, expectations: [] }, { allowed: false });
    await ok("POST", "contracts", { text: readFileSync(pipeline.site.path("orders.yml"), "utf8") });
    await importTable([...badRows(3, daysAgo(1, "02:01:00")), ...badRows(2, daysAgo(1, "02:11:00"), 3)]);
    await act("release", { filter: { values: { id: "4" } } });
    await pipeline.pull({ acknowledges: false });
    await act("repair", { filter: { values: { id: "3" } }, set: { email: "a@x" } });
    await importLog(update(daysAgo(1), 97), update(daysAgo(1, "02:10:00"), 98));
    expect(await loads()).toEqual([
      [100, 0, 3],
      [100, 0, 2],
    ]);
    expect(await pipeline.pull()).toMatchObject([{ released: 1 }]);
    expect((await rowsOf({ repaired: true })).map(({ values }) => values)).toMatchObject([{ id: "3", email: "a@x" }]);
    expect(await balancedLedger()).toMatchObject({ pending: 4, released: 1 });
  });

  test("are not counted twice where the load's own expectations dropped them", async () => {
    const expectations = [
      { name: "has_email", dataset, passed_records: 970, failed_records: 30 },
      { name: "has_id", dataset, passed_records: 990, failed_records: 10 },
    ];
    await importLog(update(daysAgo(1), 960, { dropped_records: 40, expectations }));
    const filtered = badRows(5, daysAgo(1, "02:01:00"), 30).map((row) => ({ ...row, failure_reasons: ["parsed"] }));
    await importTable([...badRows(30, daysAgo(1, "02:01:00")), ...filtered]);
    expect(await loads()).toEqual([[1005, 10, 35]]);
  });

  test("are the rows that a run counted as quarantined and did not send", async () => {
    await sendRuns(
      { dataset, id: "a", at: daysAgo(1), rows: { received: 100, quarantined: 5 } },
      { dataset, id: "b", at: daysAgo(0, "00:00:00"), written: 48 },
    );
    await importTable([...badRows(4, daysAgo(1, "02:02:00")), ...badRows(2, daysAgo(1, "23:59:00"), 4)]);
    expect(await loads()).toEqual([
      [100, 0, 5],
      [50, 0, 2],
    ]);
    expect(await balancedLedger()).toMatchObject({ received: 150, pending: 6, external: 1 });
  });

  test("from before the first reported load do not swell its rate", async () => {
    await importLog(update(daysAgo(1), 99));
    await importTable([...badRows(500, daysAgo(2)), ...badRows(1, daysAgo(1), 500)]);
    expect(await loads()).toEqual([null, [100, 0, 1]]);
    expect(await health()).toMatchObject({ health: "healthy", dropRate: 0.01 });
  });

  test("do not make a stopped load look as if it had been followed by another", async () => {
    await sendRuns({ dataset, id: "a", at: daysAgo(2), stopped: true });
    await importTable(badRows(1, daysAgo(1)));
    expect((await health()).health).toBe("unhealthy");
  });

  test("join up when two names are merged", async () => {
    await importLog(update(daysAgo(1), 97));
    await importTable(badRows(3, daysAgo(1)), { dataset: "orders" });
    await ok("POST", `datasets/${dataset}/merge`, { from: "orders" });
    await finishJoins();
    expect(await loads()).toEqual([[100, 0, 3]]);
    expect((await importTable(badRows(3, daysAgo(1)))).lines[0]).toMatchObject({ added: 0, known: 3 });
  });

  test("give the same store in any order, in pieces and with repeats", async () => {
    const starts = [
      daysAgo(4),
      daysAgo(3),
      daysAgo(3, "02:20:00"),
      daysAgo(2, "23:58:00"),
      daysAgo(1),
      daysAgo(1, "03:00:00"),
    ];
    const rows = [daysAgo(9), daysAgo(4, "09:00:00"), ...starts.slice(1)].flatMap((start, index) =>
      [0, 4].flatMap((minutes) =>
        badRows(2, new Date(Date.parse(start) + minutes * 60_000).toISOString(), 10 * index + minutes),
      ),
    );
    const steps = [
      ...starts
        .flatMap((start) => [update(start, 96).slice(0, 1), update(start, 96)])
        .map((events) => () => importLog(events)),
      ...[rows.slice(0, 13), rows.slice(9, 20), rows.slice(15)].map((some) => () => importTable(some)),
    ];
    async function stateAfter(order) {
      await resetStore();
      for (const step of order) await step();
      const { rows, ...state } = await storedState();
      return { ...state, rows: rows.map(({ values, runId }) => `${values.id} ${runId}`).sort() };
    }
    const expected = await stateAfter(steps);
    expect((await loads()).filter(Boolean)).toEqual([[96, 0, 0], ...Array(5).fill([100, 0, 4])]);
    const orders = fc.shuffledSubarray(steps, { minLength: steps.length });
    await fc.assert(
      fc.asyncProperty(orders, async (order) => {
        expect(await stateAfter(order)).toEqual(expected);
      }),
      { numRuns: Number(process.env.SLUICE_TEST_RUNS ?? 3), endOnFailure: true },
    );
  });
});

describe("each row is taken once", () => {
  const row = (id, email, at = daysAgo(1)) => ({ id, email, failure_reasons: "has_email", quarantined_at: at });
  const added = async (rows, hints = { id: "id" }) => (await importTable(rows, hints)).lines[0].added;

  test("though it is edited or written afresh, and though its id is missing or used again", async () => {
    const twins = [row(1, "a"), row(1, "a"), row(1, "b"), row(null, "c"), row(null, "d"), row(2, "e")];
    expect(await added(twins)).toBe(6);
    expect(await added(twins.toReversed())).toBe(0);
    expect(await added(twins, {})).toBe(0);
    expect(await added([row(2, "edited")])).toBe(0);
    expect(await added([row(2, "e", daysAgo(1, "09:00:00"))])).toBe(0);
    expect(await added([row(2, "another", daysAgo(1, "10:00:00"))])).toBe(1);
  });

  test("whether it comes as Parquet, CSV or JSON, with every digit", async () => {
    const [site, at] = [newSite(), daysAgo(1)];
    await sql(`COPY (SELECT 9007199254740993 AS id, 1.50::DECIMAL(30,2) AS amount, 'nan'::DOUBLE AS ratio, NULL::TEXT AS note,
      ['has_email', 'b'] AS failure_reasons, TIMESTAMPTZ '${at}' AS quarantined_at) TO '${site.path("q.parquet")}'`);
    expect(await added(readFileSync(site.path("q.parquet")), {})).toBe(1);
    expect(await storedRows()).toMatchObject([
      { reasons: ["has_email", "b"], values: { id: "9007199254740993", amount: "1.50", ratio: "NaN", note: null } },
    ]);
    expect(
      await added(
        `ID,amount,ratio,note,failure_reasons,quarantined_at\n9007199254740993,1.5,NaN,,"[has_email, b]",${at}`,
        {},
      ),
    ).toBe(0);
    expect(
      await added(
        `{"id":9007199254740993,"amount":1.5,"ratio":"NaN","failure_reasons":["b"],"quarantined_at":"${at}"}`,
        {},
      ),
    ).toBe(0);
  });
});

describe("DQX", () => {
  const broke = (name, run_id, run_time) => [{ name, message: "Value 'secret@x' is bad", run_id, run_time }];
  const quarantine = lines([
    { id: 1, _warnings: broke("known_currency", "r1", daysAgo(1)) },
    { id: 2, _errors: broke("has_email", "r1", daysAgo(1)) },
    {
      id: 2,
      _errors: broke("has_email", "r2", daysAgo(1, "02:00:01")),
      _warnings: broke("known_currency", "r2", daysAgo(1)),
    },
  ]);
  const metrics = (run_id, run_time, input, errors) =>
    Object.entries({
      input_row_count: input,
      error_row_count: errors,
      mean_amount: 1.5,
      check_metrics: JSON.stringify([{ check_name: "has_email", error_count: errors, warning_count: 0 }]),
    }).map(([metric_name, value]) => ({
      run_id,
      run_time,
      output_location: dataset,
      metric_name,
      metric_value: String(value),
    }));
  // The second run is a stream's, with two micro-batches.
  const summary = lines([
    ...metrics("r1", daysAgo(1, "02:30:00"), 100, 1),
    ...metrics("r2", daysAgo(1, "02:31:00"), 20, 1),
    ...metrics("r2", daysAgo(1, "02:32:00"), 20, 1),
  ]);

  test.each([
    ["summary", () => importText("s", summary).then(() => importText("q", quarantine))],
    ["quarantine", () => importTable(quarantine).then((account) => importText("s", summary).then(() => account))],
  ])("rows join their run when the %s comes first, and warnings withhold nothing", async (_, both) => {
    await importLog(update(daysAgo(1), 99));
    expect(await both()).toMatchObject({
      format: "DQX quarantine table",
      skipped: [{ count: 1, reason: expect.stringContaining("only warnings") }],
    });
    await finishJoins();
    expect(await importText("s", summary)).toMatchObject({
      lines: expect.arrayContaining([{ what: "metrics", added: 0, known: 9 }]),
      skipped: [{ count: 3 }],
    });
    expect(await loads()).toEqual([null, [100, 0, 1], [40, 0, 2]]);
    expect(await balancedLedger()).toMatchObject({ received: 140, pending: 2, external: 1 });
    expect(JSON.stringify(await storedState())).not.toContain("secret");
  });

  test("rows with no summary ask for their dataset", async () => {
    expect((await call("POST", "imports", quarantine)).body.error.message).toMatch(/summary metrics.*--dataset/);
    expect((await call("POST", importPath(), quarantine)).status).toBe(200);
  });
});
