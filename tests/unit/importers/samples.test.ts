import { describe, expect, test } from "vitest";
import { nameDataset } from "@/lib/importers/openlineage/names";
import { hasSamples, readSample, samplesIn } from "@/tests/support/samples";
import { importAll, refusal, statuses, tally } from "./harness";

const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);
const checksOf = (runs) => runs.flatMap((run) => run.checks);

describe.skipIf(!hasSamples)("samples", () => {
  test.each(samplesIn("databricks-event-log"))("$path", async ({ path, expected }) => {
    const { events, skipped, runs, updates, edges } = await importAll(readSample(path));
    expect(events.length + skipped).toBe(expected.events);
    const flows = runs
      .filter((run) => run.rows)
      .map(({ update, flow, rows, checks }) => [
        `${update} ${flow}`,
        {
          output_rows: rows.accepted,
          dropped: rows.dropped,
          drop_rate: rows.dropped / rows.received,
          ...Object.fromEntries(
            checks.filter((check) => check.build).map((check) => [`failed:${check.name}`, check.failed]),
          ),
        },
      ]);
    expect(Object.fromEntries(flows)).toEqual(expected.flows);
    const ended = updates.filter(({ state }) => state !== "running");
    expect(Object.fromEntries(ended.map(({ update, state }) => [update, state.toUpperCase()]))).toEqual(
      expected.last_update_state,
    );
    expect(edges).toEqual(expected.edges.map((edge) => edge.join(" > ")).sort());
    const violations = runs.flatMap((run) =>
      run.checks.filter((check) => check.action === "fail").map(({ name }) => [run.update, name]),
    );
    expect(violations).toEqual(expected.fatal_violations);
    expect(JSON.stringify(events)).not.toMatch(/order_id|DD_API_KEY/);
  });

  test("the two REST pages together are the whole table", async () => {
    const [first, second, table] = ["rest-page1.json", "rest-page2.json", "table.ndjson"].map((name) =>
      readSample(`databricks-event-log/synthetic-${name}`),
    );
    expect((await importAll(first, second)).runs).toEqual((await importAll(table)).runs);
  });

  test.each(samplesIn("databricks-statement-api"))("$path says why it is no event log", async ({ path, expected }) => {
    expect(await refusal(readSample(path))).toMatch(
      expected.state === "SUCCEEDED" ? "not of an event log" : expected.state,
    );
  });

  const manifests = samplesIn("dbt").filter(({ expected }) => expected.resources);
  test.each(manifests)("$path", async ({ path, expected }) => {
    const { nodes, sources } = JSON.parse(readSample(path));
    const all = { ...nodes, ...sources };
    const isEphemeral = (id) => all[id].config?.materialized === "ephemeral";
    const nameOf = (id) =>
      [all[id].database, all[id].schema, all[id].identifier ?? all[id].alias].filter(Boolean).join(".").toLowerCase();
    const behind = (id) =>
      isEphemeral(id) ? expected.edges.filter(([, to]) => to === id).flatMap(([from]) => behind(from)) : [id];
    const tableEdges = expected.edges
      .filter(([, to]) => !isEphemeral(to))
      .flatMap(([from, to]) => behind(from).map((id) => `${nameOf(id)} > ${nameOf(to)}`));
    const exposureEdges = Object.entries(expected.exposure_parents).flatMap(([id, parents]) =>
      parents.map((parent) => `${nameOf(parent)} > consumer:${id}`),
    );

    const { edges, definitions } = await importAll(readSample(path));
    expect(edges).toEqual([...tableEdges, ...exposureEdges].sort());
    expect(definitions[0].checks.filter((check) => check.action)).toHaveLength(expected.resources.test);
    expect(definitions[0].consumers).toHaveLength(expected.resources.exposure ?? 0);
    for (const { dataset, name } of definitions[0].checks.filter((check) => check.name.startsWith("relationships_"))) {
      expect(name).toMatch(`relationships_${dataset.split(".").at(-1)}_`);
    }
  });

  test.each(samplesIn("dbt").filter(({ expected }) => !expected.resources))("$path", async ({ path, expected }) => {
    if (path.includes("no-manifest")) return expect(await refusal(readSample(path))).toMatch(/Import manifest\.json/);
    const files = [readSample(path.replace(/[^/]+$/, "manifest.json")), readSample(path)];
    // Its manifest is another command's, and its results name no table.
    if (path.includes("jaffle-0.19")) {
      expect(await refusal(...files)).toMatch(/the same dbt command wrote/);
      const [ofManifest, ofResults] = files.map((text) => JSON.parse(text).metadata.invocation_id);
      files[0] = files[0].replaceAll(ofManifest, ofResults);
    }
    const { runs, events, skipped } = await importAll(...files);
    expect(events.filter(({ isCopy }) => !isCopy).length + skipped).toBe(expected.results ?? sum(expected.freshness));
    if (expected.tests?.success) return expect(runs).toEqual([]);
    if (expected.freshness) {
      const { error: fail, ...rest } = expected.freshness;
      return expect(tally(checksOf(runs).map((check) => check.status))).toEqual({ fail, ...rest });
    }
    const tests = checksOf(runs).filter((check) => check.kind !== "build");
    expect(tally(tests.map((check) => check.status))).toEqual(expected.tests);
    expect(sum(tests.map((check) => check.failed ?? 0))).toBe(expected.sum_test_failures);
    const builds = tally(checksOf(runs).flatMap((check) => (check.kind === "build" ? check.status : [])));
    expect([builds.pass, builds.fail]).toEqual([expected.other_nodes.success, expected.other_nodes.error]);
  });

  test.each(samplesIn("openlineage"))("$path", async ({ path, expected }) => {
    if (path.includes("template"))
      expect(await refusal(readSample(path))).toMatch(/^record 1, eventTime: "\{\{RUN_START_TIME\}\}" is not a time/);
    const text = readSample(path).replace(
      /\{\{RUN_(START)?\w+\}\}/g,
      (_all, start) => `2025-03-01T02:0${start ? 0 : 5}:00Z`,
    );
    const { events, runs, datasets, edges, columnEdges } = await importAll(text);
    const nameOf = (key) => {
      const [namespace, name] = key.split("|");
      const own = nameDataset({ namespace, name }).name;
      return datasets.findLast(({ aliases }) => aliases?.includes(own))?.name ?? own;
    };
    expect(events).toHaveLength(expected.runs > 0 ? expected.events : 0);
    expect(new Set(events.map((event) => event.group)).size).toBe(expected.runs);
    // The template's column lineage names one table that is not among its job's inputs.
    const extra = path.includes("template")
      ? [["food_delivery|public.menu_item_id", "food_delivery|public.delivery_7_days"]]
      : [];
    expect(new Set(datasets.map(({ name, aliases }) => aliases?.[0] ?? name)).size).toBe(
      expected.datasets + extra.length,
    );
    const expectedEdges = [...expected.edges, ...extra]
      .filter(([from, to]) => from !== to)
      .map((edge) => edge.map(nameOf).join(" > "));
    expect(edges.filter((edge) => !edge.includes("consumer:"))).toEqual(expectedEdges.sort());
    const columns = columnEdges
      .filter((edge) => edge.toColumn !== "*")
      .map(({ indirect, ...edge }) => JSON.stringify(edge));
    expect(new Set(columns).size).toBe(expected.column_edges);
    const written = runs
      .filter((run) => run.written !== undefined)
      .map((run) => [`${run.id} ${run.dataset}`, run.written]);
    const expectedWritten = Object.entries(expected.last_output_rows).map(([key, rows]) => [
      `${key.split(" ")[0]} ${nameOf(key.split(" ")[1])}`,
      rows,
    ]);
    expect(written.sort()).toEqual(expectedWritten.sort());
    const tests = checksOf(runs).filter((check) => check.kind !== "build");
    expect(tests).toHaveLength(sum(expected.assertions) + sum(expected.test_facet));
    expect(tally(tests.map((check) => check.status)).pass).toBe(expected.assertions.pass);
  });

  test("dbt's tests have the same names and statuses through OpenLineage as through its own files", async () => {
    const merged = ({ runs }) => Object.assign({}, ...runs.map(statuses));
    const own = await importAll(
      readSample("dbt/gen-shop-1.11/manifest.json"),
      readSample("dbt/gen-shop-1.11/run_results.test.json"),
    );
    expect(merged(await importAll(readSample("openlineage/gen-dbt-test.ndjson")))).toEqual(merged(own));
  });

  test.each([["odcs", /ODCS/]])("files of %s are named and refused", async (folder, message) => {
    expect(samplesIn(folder)).not.toEqual([]);
    for (const { path } of samplesIn(folder)) expect(await refusal(readSample(path)), path).toMatch(message);
  });
});
