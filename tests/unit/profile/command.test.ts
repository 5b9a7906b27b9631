import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newSite } from "../../support/engine";
import { runSluice } from "../../support/server";

const FILES = {
  "d.csv": "id,amount,email\n1,1.50,SECRET@example.com\n2,NA,SECRET@example.com\n",
  "c.yml": "dataset: d\nsource: { path: d.csv }\ncolumns: { id: bigint, email: { pii: true } }\n",
};

function commandIn(site) {
  return (...args) => runSluice(args, { cwd: site.folder, env: { SLUICE_DATA_DIR: site.path("data") } });
}

function lettersIn(site) {
  const names = readdirSync(site.path("data"), { recursive: true }).filter((name) => name.endsWith("letter.json"));
  return names.map((name) => readFileSync(site.path(`data/${name}`), "utf8"));
}

test("a file's values are printed, and only its counts are kept for a server that is down", async () => {
  const site = newSite(FILES);
  const { code, stdout, stderr } = await commandIn(site)(
    "profile",
    "d.csv",
    "--null",
    "NA",
    "--dataset",
    "d",
    "--segment",
    "email",
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining("Not reported.")]);
  expect(stdout).toMatch(/amount +decimal\(18,2\) +50% +1 +█ +always 1\.50\nemail .*SECRET@example\.com 100%/);
  const [letter] = lettersIn(site);
  expect(JSON.parse(letter).profile.columns.map(({ distinct }) => distinct)).toEqual([2, 1, 1]);
  expect(letter).not.toMatch(/SECRET|1\.50|"values"/);
});

test("a check's profile goes with its run, and has no masked value", async () => {
  const site = newSite(FILES);
  const { stdout } = await commandIn(site)("check", "c.yml", "--profile", "--json");
  const { runs, profiles } = JSON.parse(stdout);
  expect(profiles).toMatchObject([{ id: runs[0].id, rows: 2, columns: [{ values: { max: "2" } }, {}, {}] }]);
  expect(JSON.parse(lettersIn(site)[0]).profile).toEqual(profiles[0]);
  expect(stdout).not.toMatch(/SECRET|1\.50/);
});

test.each([
  [["missing.csv"], "No file matches"],
  [["c.yml", "--segment", "email"], "email, which is masked"],
  [["c.yml", "--date-format", "DD/MM/YYYY"], "--date-format is for a file"],
])("sluice profile %j is refused", async (args, message) => {
  const { code, stderr } = await commandIn(newSite(FILES))("profile", ...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
