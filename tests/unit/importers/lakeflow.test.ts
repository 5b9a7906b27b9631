import { expect, test } from "vitest";
import { readFixture } from "@/tests/support/samples";
import { importAll, statuses } from "./harness";

const event = (type, details, flow?, more = {}) => ({ event_type: type, details: { [type]: details }, flow, ...more });
const created = (details = {}) => event("create_update", details);
const defined = (flow, details = {}) => event("flow_definition", { output_dataset: flow, ...details }, flow);
const progress = (flow, status, details = {}, more = {}) => event("flow_progress", { status, ...details }, flow, more);
const ended = (state, more = {}) => event("update_progress", { state }, undefined, more);
const error = (message) => ({ error: { exceptions: [{ class_name: "org.example.QueryException", message }] } });
const rule = (name, passed_records, failed_records, dataset?) => ({ name, dataset, passed_records, failed_records });
const quality = (dropped_records, ...expectations) => ({ data_quality: { dropped_records, expectations } });
const output = (num_output_rows) => ({ metrics: { num_output_rows } });
const violation = error(
  "[EXPECTATION_VIOLATION.VERBOSITY_ALL] Flow 't' failed to meet the expectation. Violated expectations: 'a, it's b'. " +
    "Input data: 'private'. Violated expectations: 'private'.",
);

function importUpdate(...events) {
  return importAll(
    events.map(({ flow, day = 1, origin, ...rest }, index) => ({
      id: `e${index}`,
      timestamp: new Date(Date.UTC(2025, 2, day, 2, 0, index)).toISOString(),
      origin: { pipeline_id: "p", update_id: "u", flow_name: flow, ...origin },
      ...rest,
    })),
  );
}

const builds = ({ runs }) => Object.fromEntries(runs.map((run) => [run.flow, run.checks[0]?.status]));

test("micro-batches add up, and a violation stops the load without losing the batches before it", async () => {
  const { runs, updates, edges } = await importAll(readFixture("lakeflow/events.ndjson"));
  const clicks = runs.filter((run) => run.dataset === "lake.web.clicks");
  expect(clicks.map((run) => [run.rows?.received, run.rows?.dropped, run.stopped, statuses(run)])).toEqual([
    [1000, 2, undefined, { build: "pass", has_user: "warn", known_browser: "warn" }],
    [1000, 80, undefined, { build: "pass", has_user: "warn", known_browser: "warn" }],
    [500, 2, undefined, { has_user: "warn", known_browser: "warn" }],
    [undefined, undefined, true, { build: "fail", not_in_future: "fail" }],
  ]);
  expect(clicks[3].checks[1]).toEqual({
    name: "not_in_future",
    kind: "validity",
    action: "fail",
    status: "fail",
    build: "build",
  });
  expect(updates.map((update) => update.state)).toEqual(["completed", "completed", "failed"]);
  expect(edges).toEqual(["lake.web.clicks > lake.web.sessions", "lake.web.clicks_raw > lake.web.clicks"]);
});

test.each([
  ["one rule, not the sum of the rules", { ...quality(5, rule("a", 95, 5), rule("b", 60, 40)) }, [100, 5]],
  ["dropped + output without a rule", { ...quality(5), ...output(45) }, [50, 5]],
  ["the table's own rule, not a larger view's", quality(5, rule("a", 15, 5), rule("v", 900, 100, "view")), [20, 5]],
  [
    "the view's rule when the view did the dropping",
    quality(100, rule("a", 20, 0), rule("v", 900, 100, "view")),
    [1000, 100],
  ],
  [
    "the rule and not the merged rows of a CDC flow",
    { ...quality(1, rule("a", 99, 1)), metrics: { num_upserted_rows: 7 } },
    [100, 1],
  ],
  ["counts written as text", quality("5", rule("a", "95", "5")), [100, 5]],
])("rows received come from %s", async (_name, details, expected) => {
  const [{ rows }] = (await importUpdate(progress("t", "COMPLETED", details))).runs;
  expect([rows.received, rows.dropped]).toEqual(expected);
});

test.each([
  [output(9), 9],
  [{ ...quality(2), metrics: { num_upserted_rows: 7 } }, 7],
  [{ ...quality(undefined, rule("a", 8, 1)), ...output(9) }, 9],
])("a flow that does not say what it received and dropped has no drop rate", async (details, written) => {
  const [run] = (await importUpdate(progress("t", "COMPLETED", details))).runs;
  expect([run.rows, run.written]).toEqual([undefined, written]);
});

test("a COMPLETED event that repeats the totals is flagged", async () => {
  const batches = [progress("t", "RUNNING", output(4)), progress("t", "RUNNING", output(6))];
  const messageAfter = async (rows) =>
    (await importUpdate(...batches, progress("t", "COMPLETED", output(rows)))).runs[0].checks[0].message;
  expect(await messageAfter(10)).toMatch(/counted twice/);
  expect(await messageAfter(3)).toBeUndefined();
});

test("a continuous flow gets a passing run for each day of progress, and a triggered one must complete", async () => {
  const batches = [1, 1, 2].map((day) => progress("t", "RUNNING", output(5), { day }));
  const { runs } = await importUpdate(created({ config: { continuous: "true" } }), ...batches);
  expect(runs.map((run) => [run.id, run.written, statuses(run)])).toEqual([
    ["u/t/2025-03-01", 10, { build: "pass" }],
    ["u/t/2025-03-02", 5, { build: "pass" }],
  ]);
  expect((await importUpdate(created({ config: {} }), batches[0])).runs[0].checks).toEqual([]);
});

test("a flow that completes on retry passes", async () => {
  const { runs } = await importUpdate(progress("t", "FAILED", {}, violation), progress("t", "COMPLETED"));
  expect(runs.map((run) => [run.stopped, statuses(run)])).toEqual([[undefined, { build: "pass" }]]);
});

test("a violation that is logged only on the update reaches its flow, without the row", async () => {
  const { runs, events } = await importUpdate(progress("t", "STARTING"), ended("FAILED", violation));
  expect(runs.map((run) => [run.stopped, statuses(run)])).toEqual([
    [true, { build: "fail", a: "fail", "it's b": "fail" }],
  ]);
  expect(JSON.stringify(events)).not.toMatch(/private/);
});

test("only the class of an error is kept", async () => {
  const messageOf = async (text) =>
    (await importUpdate(progress("t", "FAILED", {}, error(text)))).runs[0].checks[0].message;
  expect(await messageOf("[CAST_INVALID_INPUT] The value 'private'")).toBe("The flow failed (CAST_INVALID_INPUT).");
  expect(await messageOf("Bad row [PRIVATE_VALUE]")).toBe("The flow failed (QueryException).");
});

test("a crash is never green", async () => {
  const flows = [defined("waiting"), progress("done", "COMPLETED"), progress("busy", "RUNNING", output(1))];
  expect(builds(await importUpdate(...flows, ended("FAILED")))).toEqual({
    waiting: "fail",
    done: "pass",
    busy: "fail",
  });
  const withCulprit = await importUpdate(...flows, progress("culprit", "FAILED"), ended("FAILED"));
  expect(builds(withCulprit)).toEqual({ waiting: "skipped", done: "pass", busy: "skipped", culprit: "fail" });
  expect(builds(await importUpdate(...flows, ended("CANCELED")))).toEqual({
    waiting: "skipped",
    done: "pass",
    busy: "skipped",
  });
  expect((await importUpdate(created(), ended("FAILED"))).updates).toMatchObject([
    { state: "failed", failedBeforeFlows: true },
  ]);
});

test("a validation builds nothing, so it fails nothing", async () => {
  const { runs, updates } = await importUpdate(created({ validate_only: true }), ended("FAILED"));
  expect([runs, updates[0].failedBeforeFlows]).toEqual([[], undefined]);
});

test("flows that share a table have a build check each, and names are qualified", async () => {
  const origin = { catalog: "Main", schema: "s" };
  const { runs } = await importUpdate(
    { ...defined("eu", { output_dataset: "`All.Orders`" }), origin },
    event("dataset_definition", { expectations: [{ name: "a", action: "DROP" }] }, "`All.Orders`", { origin }),
    progress("eu", "COMPLETED", quality(1, rule("a", 9, 1)), { origin }),
  );
  expect(runs).toMatchObject([
    {
      dataset: "main.s.all.orders",
      checks: [{ name: "build (main.s.eu)" }, { name: "a", action: "drop", build: "build (main.s.eu)" }],
    },
  ]);
});

test("a pipeline's definition is complete only between its start and its first progress", async () => {
  const isComplete = async (...events) => (await importUpdate(...events)).definitions[0].completeSince !== undefined;
  expect(await isComplete(created(), defined("t"))).toBe(false);
  expect(await isComplete(defined("t"), progress("t", "STARTING"))).toBe(false);
  expect(await isComplete(created(), defined("t"), progress("t", "STARTING"))).toBe(true);
});
