// A copy of examples/orders, and the commands of its README.
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, removeFolder, temporaryFolder } from "../support/server";
import { test as base } from "./fixtures";

export const EXAMPLE = "examples/orders";
export const DATASET = "sales.silver.orders";
const README = readFileSync(join(ROOT, EXAMPLE, "README.md"), "utf8");
const STEPS = Array.from(README.matchAll(/```sh\n(.*?)\n```/gs), ([, block]) => block.split("\n"));

export const test = base.extend({
  /** A folder that holds the example as a fresh clone does. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  clone: async ({}, use) => {
    const folder = temporaryFolder();
    const isFresh = (path) => !/(silver|landing.orders-2026-03-17\.csv)$/.test(path);
    cpSync(join(ROOT, EXAMPLE), join(folder, EXAMPLE), { recursive: true, filter: isFresh });
    await use(folder);
    removeFolder(folder);
  },
});

/** Runs one of the README's blocks of commands, and gives the result of its check. */
export async function runStep(step, sluice, cwd) {
  let result;
  for (const line of STEPS[step]) {
    const [program, ...args] = line.replace("npm run -s sluice --", "sluice").split(" ");
    if (program === "cp") cpSync(join(cwd, args[0]), join(cwd, args[1], basename(args[0])));
    else result = await sluice(args, { cwd });
  }
  return result;
}
