import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readFixture } from "@/tests/support/samples";
import { foldAll, importAll } from "./harness";

const parts = [1, 2, 3, 10].map((part) => ({
  dataset: "d",
  id: "r",
  at: "2025-03-01T02:00:00Z",
  part,
  total: part,
  rows: { received: 20, quarantined: part },
  checks: [{ name: "c", failed: part, message: `part ${part}` }],
  quarantine: [{ reasons: ["c"], origin: `part ${part}` }],
}));

const SOURCES = {
  parts: [parts],
  lakeflow: [readFixture("lakeflow/events.ndjson")],
  "lakeflow, all in one millisecond": [readFixture("lakeflow/events.ndjson").replace(/:\d\d\.137Z/g, ":00Z")],
  openlineage: [readFixture("openlineage/events.ndjson")],
  dbt: ["manifest", "run_results", "sources"].map((name) => readFixture(`dbt/target/${name}.json`)),
};

describe.each(Object.entries(SOURCES))("%s", (_name, files) => {
  test("any order and overlap of events folds the same", async () => {
    const { events } = await importAll(...files);
    const whole = JSON.stringify(foldAll(events));
    const shuffled = fc.shuffledSubarray(events, { minLength: events.length });
    fc.assert(
      fc.property(fc.shuffledSubarray(events), shuffled, (repeats, all) => {
        expect(JSON.stringify(foldAll([...repeats, ...all]))).toBe(whole);
      }),
    );
  });

  test("no fact holds a row's value", async () => {
    expect(JSON.stringify((await importAll(...files)).events)).not.toMatch(/private@example/);
  });
});

/** What a store would hold: everything declared, less what a complete definition of its scope has retired. */
function liveDeclarations(definitions) {
  const live = new Set();
  for (const { scope, at, datasets = [], edges = [], checks = [] } of definitions) {
    if (definitions.some((other) => scope && other.scope === scope && other.completeSince > at)) continue;
    for (const { name } of datasets) live.add(name);
    for (const { from, to } of edges) live.add(`${from} > ${to}`);
    for (const { dataset, name } of checks) live.add(`${dataset}: ${name}`);
  }
  return [...live].sort();
}

test("what part of a Lakeflow log declares leaves no trace once the rest has come", async () => {
  const { events, definitions } = await importAll(...SOURCES.lakeflow);
  fc.assert(
    fc.property(fc.subarray(events), (some) => {
      expect(liveDeclarations([...foldAll(some).definitions, ...definitions])).toEqual(liveDeclarations(definitions));
    }),
    { numRuns: 500 },
  );
});

test("what part of an OpenLineage run declares is in the whole, under its name or an alias", async () => {
  const { events, edges, datasets } = await importAll(...SOURCES.openlineage);
  const primary = (name) => datasets.find(({ aliases }) => aliases?.includes(name))?.name ?? name;
  fc.assert(
    fc.property(fc.subarray(events), (some) => {
      const early = foldAll(some).definitions.flatMap((definition) => definition.edges);
      expect(edges).toEqual(expect.arrayContaining(early.map(({ from, to }) => `${primary(from)} > ${primary(to)}`)));
    }),
  );
});
