// @module-tag long
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newSite } from "../support/engine";
import { runSluice } from "../support/server";

const FILES = {
  "old.csv": "id,amount,email\n4711,-0.19,ann@example.com\n4712,0.10,bob@example.com\n",
  "new.csv": "id,amount,email\n4711,-0.190,ann@example.com\n4712,0.40,rob@example.com\n",
  "orders.yml": "dataset: orders\nkey: [id]\ncolumns: { id: {}, amount: {}, email: { pii: true } }\n",
};

function newCommand() {
  const site = newSite(FILES);
  const options = { cwd: site.folder, env: { SLUICE_DATA_DIR: site.path("data") } };
  return { site, diff: (line) => runSluice(["diff", ...line.split(" ")], options) };
}

test("without a contract, a difference exits 1 and no value is printed or written", async () => {
  const { site, diff } = newCommand();
  const { code, stdout, stderr } = await diff("old.csv new.csv --key id --markdown report.md");
  const report = readFileSync(site.path("report.md"), "utf8");
  expect(code).toBe(1);
  for (const text of [stdout, report]) expect(text).toContain("1 row changed (50%).");
  expect(stdout + stderr + report).not.toMatch(/4712|0\.40|example\.com/);
});

test("a contract gives the key, and clears the columns that are not personal", async () => {
  const { stdout } = await newCommand().diff("old.csv new.csv --contract orders.yml --json");
  expect(JSON.parse(stdout)).toMatchObject({
    equal: false,
    columns: [
      { name: "id" },
      { mismatchRate: 0.5, examples: [{ key: ["4712"], a: "0.10", b: "0.400" }] },
      { examples: [{ key: ["4712"], a: "••••••", b: "••••••" }] },
    ],
  });
});

test("equal tables exit 0, though no server runs", async () => {
  const { code, stdout } = await newCommand().diff("old.csv new.csv --key id --exclude email --tolerance 0.3");
  expect([code, stdout]).toEqual([0, expect.stringContaining("Equal. All 2 rows agree")]);
});

test.each([
  ["old.csv new.csv --key id --reveal", "only in the summary on a terminal"],
  ["old.csv postgresql://me:hunter2@127.0.0.1/db --key id", "B is a URL"],
  ["old.csv new.csv --key id --markdown new.csv", "--markdown takes the file to write"],
])("%s exits 2", async (line, message) => {
  const { code, stdout, stderr } = await newCommand().diff(line);
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
  expect(stderr).not.toContain("hunter2");
});
