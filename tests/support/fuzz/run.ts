// SLUICE_TEST_SEED chooses the inputs, and SLUICE_TEST_FUZZ multiplies how many there are.
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect } from "vitest";
import { isSluiceError } from "@/lib/model/errors";

const SEED = Number(process.env.SLUICE_TEST_SEED || 1);
const TIMES = Number(process.env.SLUICE_TEST_FUZZ || 1);
const HANG_MS = 20_000;

export const FUZZ_TIMEOUT = 120_000 * TIMES;

/** `name` varies the seed, so that two files do not get the same damage. */
export function fuzz(name, runs, arbitrary, check) {
  const seed = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, SEED);
  // There are three changes at most, and shrinking a hang would wait for it again at each step.
  return fc.assert(
    fc.asyncProperty(arbitrary, async (input) => void (await check(input))),
    { seed, numRuns: runs * TIMES, endOnFailure: true },
  );
}

/** A test's own timeout cannot stop a loop or a regular expression, but the VM's can. */
export const unlessItHangs = (work) => runInNewContext("work()", { work }, { timeout: HANG_MS });

/** What shows that a message was put together from a failure, and not written for the user. */
const ACCIDENT = /\[object |Cannot read prop|is not a function|is not iterable|call stack|Invalid (time|array|string) /;

export function expectClear(message) {
  expect(message).not.toMatch(ACCIDENT);
  expect(message.length).toBeGreaterThan(10);
  expect(message.length, message.slice(0, 200)).toBeLessThan(2000);
}

/** Gives `{ result }`, or `{ refusal }` with the message of a Sluice error. Anything else is thrown. */
export async function outcomeOf(work) {
  try {
    return { result: await unlessItHangs(work) };
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    expectClear(error.message);
    return { refusal: error.message };
  }
}
