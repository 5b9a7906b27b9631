// An incremental load takes each row once, and publishes it once, whatever becomes of its table or its pipeline.
import { expect, test } from "vitest";
import { stringify as toYaml } from "yaml";
import { firstProgress, withUnpublished } from "@/lib/engine/warehouse/check/progress";
import { newSite } from "../support/engine";
import { acceptedSql, check } from "../support/pushdown";
import { runSluice } from "../support/server";
import { connectionTo, withScratchSchema } from "../support/warehouses";

const postgres = withScratchSchema("postgresql");
let tables = 0;

async function newLoad(keys = {}) {
  const table = await postgres.create(`staged${tables++}`, { id: "integer", code: "text" }, [
    [11, "a"],
    [12, "b"],
    [13, "c"],
  ]);
  const contract = { source: { connection: "postgresql", table, incremental: "id" }, mode: "load", ...keys };
  let value;
  const findMark = async () => value;
  return {
    contract,
    change: (statements) => postgres.run(...statements.replaceAll("$", table).split("; ")),
    async load(options = {}) {
      const result = await check(contract, { findMark, ...options });
      value = result.mark?.value ?? value;
      return result;
    },
    accepted: async () => (await postgres.run(await acceptedSql(contract, { findMark }))).map(String).sort(),
  };
}

test.each([
  ["as many rows", "TRUNCATE $; INSERT INTO $ VALUES (11, 'x'), (12, 'y'), (13, 'z')", 3],
  ["more rows", "TRUNCATE $; INSERT INTO $ VALUES (11, 'x'), (13, 'z'), (14, 'w')", 3],
  ["fewer rows and the same first one", "TRUNCATE $; INSERT INTO $ VALUES (11, 'a'), (12, 'y')", 2],
  ["a row before the first", "INSERT INTO $ VALUES (1, 'x')", 4],
])("a table that has %s stops its load, until it is restarted under new names", async (_, statements, received) => {
  const { load, change, accepted } = await newLoad();
  await load();
  await change(statements);
  const stopped = await load();
  expect([stopped.outcome, stopped.checks.well_formed.message]).toEqual([
    "couldNotTell",
    expect.stringContaining("--restart"),
  ]);
  expect(await load({ startAt: "first" })).toMatchObject({ delivery: "first rows, round 2", rows: { received } });
  expect(await accepted()).toHaveLength(received);
  expect(await load()).toMatchObject({ outcome: "ok", rows: { received: 0 } });
});

test.each([
  "TRUNCATE $",
  "DELETE FROM $ WHERE id < 13",
  "UPDATE $ SET code = 'z' WHERE id = 13",
  "ALTER TABLE $ ADD note text DEFAULT 'none'",
])("a load goes on after %s", async (statement) => {
  const { load, change } = await newLoad();
  await load();
  await change(`${statement}; INSERT INTO $ VALUES (14, 'd')`);
  expect(await load()).toMatchObject({ outcome: "ok", rows: { received: 1 } });
});

test("ids that start again in a table that was seen empty are noticed, and can be passed over", async () => {
  const { load, change } = await newLoad();
  await load();
  await change("TRUNCATE $");
  await load();
  await change("INSERT INTO $ VALUES (11, 'a'), (14, 'd')");
  expect((await load()).outcome).toBe("couldNotTell");
  expect((await load({ startAt: "mark" })).rows.received).toBe(1);
  expect((await load()).outcome).toBe("ok");
});

test("the SELECT after several checks has the rows that each of them accepted", async () => {
  const expectations = [{ name: "once", unique: ["code"], action: "drop" }];
  const { load, change, accepted } = await newLoad({ expectations });
  await load();
  await change("INSERT INTO $ VALUES (14, 'a'), (15, 'd'), (16, 'd')");
  await load();
  await load();
  expect(await accepted()).toEqual(["11,a", "12,b", "13,c", "14,a", "15,d"]);
});

test("a load that is never published keeps a bounded mark, which covers all its rows", () => {
  const progress = firstProgress();
  for (let id = 0; id < 300; id++) progress.unpublished = withUnpublished(progress, [`${id}`, `${id + 1}`]);
  expect([progress.unpublished.length, progress.unpublished[0]]).toEqual([100, ["0", "201"]]);
});

test("`sluice sql` leaves rows out only once they are published, and asks when it cannot know", async () => {
  const { contract, change } = await newLoad();
  const site = newSite({ "load.yml": toYaml({ dataset: "a", ...contract }) });
  const env = { SLUICE_DATA_DIR: site.path("data"), SLUICE_CONNECTION_POSTGRESQL: connectionTo("postgresql").url };
  const sluice = (...words) => runSluice([...words, site.path("load.yml")], { env });
  const accepted = async () => (await postgres.run((await sluice("sql")).stdout)).map(([id]) => id).sort();

  await sluice("check");
  expect(await accepted()).toEqual(["11", "12", "13"]);
  await change("INSERT INTO $ VALUES (14, 'd')");
  await sluice("check");
  expect(await sluice("sql")).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("--unpublished") });
  await sluice("sql", "--unpublished");
  expect(await accepted()).toEqual(["11", "12", "13", "14"]);
  await change("INSERT INTO $ VALUES (15, 'e')");
  await sluice("check");
  await sluice("sql", "--published");
  expect(await accepted()).toEqual(["15"]);
});
