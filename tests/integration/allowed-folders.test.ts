// What the server may read and write when it runs a contract, and who may tell it to.
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { fenced } from "@/lib/engine/files/fence";
import { requireAllowedPath } from "@/lib/platform/allowed-folders";
import { followFiles } from "@/lib/services/schedule/register";
import { addToken } from "../support/access";
import { call, get, ok, sendRuns } from "../support/api";
import { newSite } from "../support/engine";
import { allowedSite, contractOf, newRunner, request, reread, runNow, scheduleOf } from "../support/schedule";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const SECRET = "id,spin\nclassified,0\n";
const OUTSIDE = "outside the folders that may be used";
const errorOf = async (...args) => (await call(...args)).body.error?.message;

function link(site, name, end) {
  mkdirSync(dirname(site.path(name)), { recursive: true });
  symlinkSync(end, site.path(name));
}

test("no path of a contract leads out: not by .., an absolute path, a glob or a link", async () => {
  const outside = newSite({ "secret.csv": SECRET, "deep/secret.csv": SECRET });
  const site = allowedSite();
  const up = `../${basename(outside.folder)}`;
  link(site, "file.csv", outside.path("secret.csv"));
  link(site, "folder", outside.folder);
  link(site, "mixed/b.csv", outside.path("secret.csv"));
  link(site, "dangling", outside.path("new"));
  link(site, "trapped/.sluice-lock", outside.path("lock"));
  link(site, "deep", outside.path("deep"));
  link(site, "bent", "deep/../new");
  link(site, "circle", "circle");
  const paths = [
    ...[`${up}/secret.csv`, `${up}/*.csv`, `${up}/absent.csv`, outside.path("secret.csv"), "../*/secret.csv"],
    ...["file.csv", "folder/secret.csv", "folder/**", "mixed/*.csv", "mixed", "f*/secret.csv", "circle"],
    `${process.env.SLUICE_DATA_DIR}/sluice.db`,
  ];
  const source = { path: "landing/a.csv" };
  const contracts = [
    ...paths.flatMap((path) => [
      { source: { path } },
      { source, columns: { id: { references: { path } } } },
      { source, reconcile: [{ name: "totals", measures: { id: "count(*)" }, against: { path } }] },
    ]),
    ...[up, outside.path("new"), "folder/new", "dangling", "bent", "trapped"].map((path) => ({
      source,
      target: { path },
    })),
  ];
  for (const contract of contracts)
    await expect(
      fenced(requireAllowedPath, () => site.check(contract)),
      JSON.stringify(contract),
    ).rejects.toThrow(OUTSIDE);
  expect(readdirSync(outside.folder)).toEqual(["deep", "secret.csv"]);

  link(site, "inside.csv", "landing/a.csv");
  const inside = await fenced(requireAllowedPath, () => site.check({ source: { path: "landing/../inside.csv" } }));
  expect(inside.rows.received).toBe(3);
});

test("the server's own child is confined, and says so on the dataset", async () => {
  const outside = newSite({ "secret.csv": SECRET });
  const site = allowedSite();
  await site.push();
  link(site, "landing/b.csv", outside.path("secret.csv"));
  expect(await runNow()).toMatchObject({ outcome: "couldNotTell", sentence: expect.stringContaining(OUTSIDE) });
  expect([site.list("silver"), (await get("datasets/orders")).health]).toEqual([[], "unknown"]);
});

test("a file that is swapped for another dataset's after the request does not run", async () => {
  const site = allowedSite({ "theirs.yml": contractOf({ dataset: "theirs" }) });
  await site.push();
  const task = await request();
  rmSync(site.path("orders.yml"));
  link(site, "orders.yml", "theirs.yml");
  await newRunner().drain();
  expect(await reread(task)).toMatchObject({
    outcome: "couldNotTell",
    sentence: expect.stringContaining("another dataset's"),
  });
  expect(site.list("silver")).toEqual([]);
});

test("an ingest token can neither register a file, nor move one, nor have its own text run", async () => {
  const site = allowedSite({ "theirs/pay.csv": SECRET, "old.yml": contractOf({ schedule: "* * * * *" }) });
  const token = await addToken("ingest");
  const theft = { source: { path: "theirs/pay.csv" }, target: { path: "theirs/silver" }, schedule: "* * * * *" };
  await ok("POST", "contracts", { text: contractOf({ ...theft, dataset: "mine" }), file: site.path("old.yml") }, token);
  await followFiles();
  expect(await scheduleOf("mine")).toMatchObject({ timetable: null, obstacle: { type: "unregistered" } });
  expect(await errorOf("POST", "datasets/mine/tasks", {}, token)).toMatch(/^mine cannot be run\. An editor must[^/]*$/);
  expect((await call("POST", "schedules", { file: site.path("old.yml") }, token)).status).toBe(403);

  const { version } = await site.push();
  await ok("POST", "contracts", { text: contractOf(theft), file: site.path("old.yml") }, token);
  await followFiles();
  expect(await scheduleOf()).toMatchObject({ file: site.path("orders.yml"), timetable: null });
  expect((await runNow()).runs).toMatchObject([{ contract: version, rows: { received: 3 } }]);
  expect(site.list("theirs")).toEqual(["pay.csv"]);
});

test("a file runs in one environment only", async () => {
  const site = allowedSite();
  await site.push();
  link(site, "again.yml", "orders.yml");
  const staging = await addToken("editor", { environment: "staging" });
  expect(await errorOf("POST", "schedules", { file: site.path("again.yml") }, staging)).toContain(
    "already runs in production",
  );
  await ok("POST", "contracts", { text: contractOf(), file: site.path("orders.yml") }, staging);
  expect(await errorOf("POST", "datasets/orders/tasks", {}, staging)).toContain("already runs in production");
});

test("an editor's check registers its file, also when the folder is allowed only later", async () => {
  const text = contractOf({ schedule: "@daily" });
  const site = allowedSite({ "it's here/orders.yml": text });
  vi.stubEnv("SLUICE_ALLOWED_FOLDERS", "");
  await ok("POST", "contracts", { text, file: site.path("it's here/orders.yml") });
  expect(await errorOf("POST", "datasets/orders/tasks")).toContain(
    `sluice serve --allow-folder '${site.folder}/it'\\''s here'`,
  );
  vi.stubEnv("SLUICE_ALLOWED_FOLDERS", site.folder);
  await followFiles();
  expect(await scheduleOf()).toMatchObject({ obstacle: null, timetable: { cron: "@daily" } });
});

test("a file that cannot be registered is refused with its cause, and never quoted", async () => {
  const outside = newSite({ "orders.yml": contractOf() });
  const site = allowedSite({ "orders.yml": contractOf(), "pay.yml": "classified: 1" });
  const refusal = (body) => errorOf("POST", "schedules", body);
  expect(await refusal({ file: outside.path("orders.yml") })).toContain(OUTSIDE);
  expect(await refusal({ file: "orders.yml" })).toContain("absolute path");
  expect(await refusal({ file: site.path("gone.yml") })).toContain("no such file");
  expect(await refusal({ file: site.path("landing") })).toContain("not a file");
  expect(await refusal({ file: site.path("orders.yml"), text: "dataset: orders" })).toContain("not the same as yours");
  expect(await refusal({ file: site.path("pay.yml") })).not.toContain("classified");
  await ok("POST", "contracts", { text: contractOf(), file: site.path("pay.yml") });
  expect((await scheduleOf()).obstacle.because).toMatch(/pay.yml is not a valid contract of this dataset/);

  await site.push({ source: undefined });
  expect(await errorOf("POST", "datasets/orders/tasks")).toContain("has no source");
  await sendRuns({ dataset: "from_dbt", id: "1", at: new Date().toISOString(), checks: [] });
  expect(await errorOf("POST", "datasets/from_dbt/tasks")).toMatch(/no contract.*sluice contract push/);
});
