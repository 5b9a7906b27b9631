import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { chunksOf } from "@/lib/model/collections";
import { LIMITS } from "@/lib/model/limits";
import { DAY, dayOf, isoTime, MINUTE } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { gatherDigestItems } from "@/lib/services/alerts/digest/gather";
import { call, get, importText } from "@/tests/support/api";
import { readRecentFixture } from "@/tests/support/samples";
import { storedState } from "@/tests/support/state";
import { resetStore, withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const FILES = ["table-lineage", "column-lineage", "table-results"].map((name) =>
  readRecentFixture(`databricks/${name}.ndjson`),
);
const [TABLES, COLUMNS, SCANS] = FILES;

test("the account has every row, and a second import adds none", async () => {
  for (const [text, added, known, skipped] of [
    [TABLES, 5, 1, 4],
    [COLUMNS, 3, 1, 1],
    [SCANS, 5, 0, 0],
  ]) {
    const first = await importText("export", text);
    expect(first.lines[0]).toMatchObject({ added, known });
    expect(first.skipped.reduce((sum, { count }) => sum + count, 0)).toBe(skipped);
    expect((await importText("export", text)).lines[0]).toMatchObject({ added: 0, known: added + known });
  }
  expect(await get("overview")).toMatchObject({ healthy: 1, unhealthy: 1, unknown: 1 });
  expect(
    (await get("datasets/lake.web.clicks/impact")).items.map(({ type, hops }) => `${type} ${hops}`).sort(),
  ).toEqual(["dashboard 1", "dashboard 2", "dataset 1"]);
});

test("a scan with no verdict is unknown and in the digest, and only an unhealthy one opens an incident", async () => {
  const scan = (table_name, status) =>
    JSON.stringify({ event_time: new Date().toISOString(), catalog_name: "a", schema_name: "b", table_name, status });
  await importText("export", `${scan("learning", "Unknown")}\n${scan("late", "Unhealthy")}`);
  expect((await get("datasets/a.b.learning")).health).toBe("unknown");
  expect((await get("incidents")).items.map(({ dataset }) => dataset)).toEqual(["a.b.late"]);
  expect(await gatherDigestItems(Date.now())).toMatchObject([
    { label: "a.b.learning", text: "status (Databricks) has no verdict." },
  ]);
});

test("row by row and backwards gives the same state", async () => {
  for (const text of FILES) await importText("whole", text);
  const expected = await storedState();
  await resetStore();
  for (const line of FILES.join("").trim().split("\n").reverse()) await importText("row", line);
  expect(await storedState()).toEqual(expected);
});

const START = (dayOf(Date.now()) - 3) * DAY;
const microBatch = (index) =>
  JSON.stringify({
    id: `event-${index}`,
    timestamp: isoTime(START + (index * MINUTE) / 4),
    event_type: "flow_progress",
    origin: { pipeline_id: "p", update_id: "u", flow_name: "lake.web.clicks" },
    details: {
      flow_progress: { status: "RUNNING", metrics: { num_output_rows: 9 }, data_quality: { dropped_records: 1 } },
    },
    message: "Ein Mikro-Batch wurde übernommen. ".repeat(4),
  });
const LOG = Array.from({ length: 7000 }, (_, index) => microBatch(index));

test("a continuous update is kept as a sum for each day, and a long log is read line by line", async () => {
  const text = `\uFEFF${LOG.toReversed().join("\r\n")}\r\n\r\n`;
  expect(text.length).toBeGreaterThan(LIMITS.inlineParseBytes);
  expect((await call("POST", "imports", `${text}{"id": `)).text).toMatch(/line 7002.*cut off/);
  await importText("overlap", LOG.slice(5000, 6000).join("\n"));
  expect((await importText("log", gzipSync(text))).lines[0]).toEqual({ what: "events", added: 6000, known: 1000 });
  const { items } = await get("datasets/lake.web.clicks/runs");
  expect(items.map(({ rows }) => [rows.received, rows.dropped])).toEqual([
    [12_400, 1240],
    [57_600, 5760],
  ]);
  expect(await db().prisma.sourceEvent.count()).toBe(2);
});

test("an update with more flows than one transaction takes ends as it does in small pieces", async () => {
  const event = (id, second, type, detail, flow_name?) => ({
    id,
    timestamp: isoTime(START + second * 1000),
    event_type: type,
    origin: { pipeline_id: "p", update_id: "u", flow_name },
    details: { [type]: detail },
  });
  const flows = Array.from({ length: 45 }, (_, index) => `lake.web.t${index}`);
  const log = [
    event("start", 0, "update_progress", { state: "RUNNING" }),
    ...flows.map((flow) => event(`define ${flow}`, 1, "flow_definition", { input_datasets: ["lake.web.raw"] }, flow)),
    ...flows.map((flow, index) =>
      event(flow, 2 + index, "flow_progress", { status: index < 44 ? "COMPLETED" : "FAILED" }, flow),
    ),
    event("end", 60, "update_progress", { state: "FAILED" }),
  ];
  await importText("whole", JSON.stringify(log));
  expect(await get("overview")).toMatchObject({ healthy: 44, unhealthy: 1 });
  const expected = await storedState();
  await resetStore();
  for (const piece of chunksOf(log, 15)) await importText("piece", JSON.stringify(piece));
  expect(await storedState()).toEqual(expected);
});
