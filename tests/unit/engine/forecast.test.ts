// The forecast sees only the counts of a run that warned. The engine then runs the same file with each action.
import fc from "fast-check";
import { expect, test } from "vitest";
import { validateContract } from "@/lib/model/contract/parse";
import { ruleNamed } from "@/lib/model/promotion/edit-contract";
import { effectOf } from "@/lib/services/promotions/effects";
import { loadText } from "../../support/engine";

const rows = fc.array(fc.tuple(fc.nat(3), fc.nat(4)), { minLength: 6, maxLength: 16 });
const rule = fc.record({
  judges: fc.constantFrom({ condition: "b > 0" }, { unique: "b" }, { condition: "b > 1", where: "a < 3" }),
  tolerate: fc.constantFrom(undefined, "2", "25%"),
});
const maxDropRate = fc.constantFrom(undefined, "50%", "70%");

test("what the engine does under a stronger action lies within the forecast", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(rows, rule, maxDropRate, async (rows, { judges, tolerate }, maxDropRate) => {
    const contractWith = (action) => ({
      maxDropRate,
      columns: { a: "integer", b: "integer" },
      expectations: [
        { name: "other", condition: "a > 0", action: "drop" },
        { name: "x", ...judges, tolerate, action },
      ],
    });
    const load = (action) => loadText(`a,b\n${rows.join("\n")}\n`, contractWith(action));
    const before = await load("warn");
    fc.pre(!before.stopped);
    const contract = validateContract({ dataset: "d", ...contractWith("warn") });
    const terms = { rule: ruleNamed(contract, "x"), maxDropRate: contract.maxDropRate ?? null, dropLimit: 1 };
    const past = { ...before.checks.x, mode: "load", received: rows.length, removed: before.rows.dropped };
    for (const action of ["quarantine", "fail"] as const) {
      const effect = effectOf([past], action, terms, null);
      const after = await load(action);
      const truths = {
        loadsStopped: Number(after.stopped),
        rowsRemoved: after.stopped ? 0 : before.rows.accepted - after.rows.accepted,
      };
      for (const [figure, truth] of Object.entries(truths)) {
        expect(truth, `${action} ${figure}`).toBeGreaterThanOrEqual(effect[figure].least);
        expect(truth, `${action} ${figure}`).toBeLessThanOrEqual(effect[figure].most);
      }
      seen.add(`${action} ${after.stopped}`);
    }
  });
  await fc.assert(property, { seed: 20_270_102, numRuns: 25 });
  expect(seen.size, "each action both stopped a load and let one through").toBe(4);
});
