import fc from "fast-check";
import { expect, test } from "vitest";
import { foldEvents } from "@/lib/importers/fold";
import { groupOf } from "@/lib/importers/lakeflow/facts";
import { addEvents } from "@/lib/importers/sums";
import { chunksOf } from "@/lib/model/collections";
import { HOUR } from "@/lib/model/time";
import { stored } from "./harness";

const GROUP = groupOf("p", "u");
const count = fc.constantFrom(undefined, 0, 3, 100);
const rule = (name) => fc.record({ name: fc.constant(name), passed: fc.nat(50), failed: fc.nat(2) });
const failure = fc.constantFrom(undefined, { errorClass: "OOM" }, { violated: ["a"] }, { violated: ["b"] });

const progress = fc
  .record({
    type: fc.constant("progress"),
    flow: fc.constantFrom("x", "y"),
    status: fc.constantFrom("RUNNING", "RUNNING", "IDLE", "COMPLETED", "FAILED", "SKIPPED", "STOPPED", "EXCLUDED"),
    output: count,
    dropped: count,
    rules: fc.option(fc.tuple(rule("a"), rule("b")), { nil: undefined }),
    failure,
  })
  .map((fact) => (fact.status === "FAILED" ? fact : { ...fact, failure: undefined }));
const other = fc.constantFrom(
  { type: "created", triggered: true },
  { type: "flow", flow: "x", dataset: "table", inputs: ["y"] },
  { type: "update", state: "canceled" },
  { type: "update", state: "failed", failure: { violated: ["a"], flow: "x" } },
);
const log = fc
  .array(fc.oneof({ arbitrary: progress, weight: 8 }, other), { minLength: 1, maxLength: 40, size: "max" })
  .map((facts) =>
    facts.map((fact, index) => ({
      source: "lakeflow",
      group: GROUP,
      key: `e${index}`,
      fact: { ...fact, at: (1 + index) * 2 * HOUR },
    })),
  );

function sumsOf(pieces) {
  const facts = new Map();
  for (const piece of pieces) addEvents(facts, piece);
  return Array.from(facts, ([key, fact]) => ({ source: "lakeflow", group: GROUP, key, fact: stored(fact) }));
}

/** The hint that totals may be repeated looks at single events, which sums no longer tell apart. */
const fold = (events) =>
  JSON.parse(
    JSON.stringify(foldEvents("lakeflow", GROUP, events), (_, value) =>
      /counted twice/.test(value) && typeof value === "string" ? undefined : value,
    ),
  );
const byId = ({ runs, definitions, updates }) => ({
  runs: runs.toSorted((a, b) => a.id.localeCompare(b.id)),
  definitions: definitions.toSorted((a, b) => a.scope.localeCompare(b.scope)),
  updates,
});

test("an update's sums, made in any pieces and order, fold as its events do", () => {
  const shuffled = log.chain((events) => fc.shuffledSubarray(events, { minLength: events.length }));
  fc.assert(
    fc.property(shuffled, fc.integer({ min: 1, max: 9 }), (events, size) => {
      expect(byId(fold(sumsOf(chunksOf(events, size))))).toEqual(byId(fold(events)));
    }),
    { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) },
  );
});
