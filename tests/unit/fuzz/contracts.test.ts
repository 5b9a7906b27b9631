import { describe, expect, test } from "vitest";
import { authoredSql, wordsIn } from "@/lib/engine/plan";
import { diffContracts } from "@/lib/model/contract/diff";
import { describeGuarantee } from "@/lib/model/contract/guarantees";
import { parseContract } from "@/lib/model/contract/parse";
import { rulesOf } from "@/lib/model/contract/rules";
import { LIMITS } from "@/lib/model/limits";
import { byteDamage, valueDamage, withBytesChanged, withValuesChanged } from "@/tests/support/fuzz/mutations";
import { expectClear, FUZZ_TIMEOUT, fuzz, outcomeOf, unlessItHangs } from "@/tests/support/fuzz/run";
import { readFixture } from "@/tests/support/samples";

const RUNS = 60;
const WITH_LINE = /^c\.yml:\d+: \S/;

const read = (text) => parseContract(text, { name: "c.yml", input: "orders.csv" });

describe.each(["file.yml", "table.yml", "topic.yml", "shop.odcs.yml"])("%s", { timeout: FUZZ_TIMEOUT }, (name) => {
  const file = { name, text: readFixture(`contracts/${name}`) };
  const original = read(file.text).contract;

  async function expectContractOrFault(text) {
    const { result, refusal } = await outcomeOf(() => read(text));
    if (text.length > LIMITS.contractBytes) return expect(refusal).toMatch(/a contract can be up to/);
    if (refusal) return expect(refusal).toMatch(WITH_LINE);
    const { contract, unenforced } = result;
    for (const line of unenforced) {
      expectClear(line);
      expect(line).toMatch(WITH_LINE);
    }
    // The server keeps it as JSON, where NaN would become null.
    const kept = JSON.parse(JSON.stringify(contract));
    expect(kept).toEqual(contract);
    unlessItHangs(() => {
      const rules = rulesOf(contract);
      expect(new Set(rules.map((rule) => rule.name)).size).toBe(rules.length);
      for (const rule of rules) expect(describeGuarantee(rule)).not.toContain("[object ");
      wordsIn(rules.flatMap(authoredSql));
      expect(diffContracts(contract, kept)).toEqual([]);
      diffContracts(original, contract);
    });
  }

  test("is the same contract when it is written out again", () => {
    expect(read(withValuesChanged(file, [])).contract).toEqual(original);
  });

  test("with odd values, gives a whole contract or a fault with its line", () =>
    fuzz(name, RUNS, valueDamage, (changes) => expectContractOrFault(withValuesChanged(file, changes))));

  test("with damaged bytes, gives a whole contract or a fault with its line", () =>
    fuzz(name, RUNS, byteDamage, (changes) => expectContractOrFault(String(withBytesChanged(file.text, changes)))));
});
