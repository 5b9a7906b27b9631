import { describe, expect, test } from "vitest";
import { decodeText } from "@/lib/platform/body";
import { IMPORTED_FILES, ROW_VALUE } from "@/tests/support/fuzz/files";
import { byteDamage, valueDamage, withBytesChanged, withValuesChanged } from "@/tests/support/fuzz/mutations";
import { FUZZ_TIMEOUT, fuzz, outcomeOf, unlessItHangs } from "@/tests/support/fuzz/run";
import { importWith } from "../importers/harness";

const RUNS = 20;

const isCount = (count) => Number.isSafeInteger(count) && count >= 0;

function expectSound({ rows, checks, at, dataset, id, written, total }) {
  const counts = [at, written, total, ...Object.values(rows ?? {}), ...checks.flatMap((c) => [c.passed, c.failed])];
  expect(counts.filter((count) => count !== undefined && !isCount(count))).toEqual([]);
  if (rows) expect(rows.accepted + rows.dropped + rows.quarantined).toBe(rows.received);
  const names = checks.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  expect([dataset, id, ...names].filter((name) => !name || /[\0\p{Cs}]/u.test(name))).toEqual([]);
}

/** Gives all that the import says outside the quarantine's own values. */
async function saidOf({ hints, before }, read) {
  const { result, refusal } = await outcomeOf(() => importWith(hints, ...before, read()));
  if (refusal) return { messages: refusal, stored: "" };
  for (const run of result.runs) expectSound(run);
  const { notes, skipped } = result.last;
  expect(skipped.every(({ count }) => isCount(count) && count > 0)).toBe(true);
  const stored = JSON.stringify(result, (key, value) => (key === "values" ? undefined : value));
  return { messages: JSON.stringify([notes, skipped]), stored };
}

const valueIn = (text) => new RegExp(`.{0,80}(${ROW_VALUE.source})`, "i").exec(ROW_VALUE.test(text) ? text : "")?.[0];

describe.each(IMPORTED_FILES)("$name", { timeout: FUZZ_TIMEOUT }, (file) => {
  test("is sound as it stands", async () => {
    const { last } = await unlessItHangs(() => importWith(file.hints, ...file.before, withValuesChanged(file, [])));
    expect(last.batches).not.toEqual([]);
  });

  test("with odd values, gives sound runs or a clear error, and shows no row's value", () =>
    fuzz(file.name, RUNS, valueDamage, async (changes) => {
      const text = withValuesChanged(file, changes);
      const { messages, stored } = await saidOf(file, () => text);
      expect(valueIn(messages + stored)).toBeUndefined();
    }));

  // A lost quote can make a value part of a name, which is then rightly stored.
  test("with damaged bytes, gives sound runs or a clear error, and no row's value in a message", () =>
    fuzz(file.name, RUNS, byteDamage, async (changes) => {
      const { messages } = await saidOf(file, () => decodeText(withBytesChanged(file.text, changes)));
      expect(valueIn(messages)).toBeUndefined();
    }));
});
