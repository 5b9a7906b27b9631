import { expect, test } from "vitest";
import { db } from "@/lib/platform/store/current";
import { findImportant } from "@/lib/services/datasets/importance";
import { call, get, hoursAgo, ok, sendRuns } from "@/tests/support/api";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();

/** By the query that transactions use, which must agree with the API's answer from the graph. */
async function important() {
  const datasets = await db().prisma.dataset.findMany({ where: { type: "dataset" }, orderBy: { name: "asc" } });
  const found = await findImportant(
    db(),
    datasets.map(({ id }) => id),
  );
  for (const { id, name } of datasets) expect((await get(`datasets/${name}`)).important, name).toBe(found.has(id));
  return datasets.filter(({ id }) => found.has(id)).map(({ name }) => name);
}

test("a tier that is set decides, and otherwise a consumer anywhere downstream", async () => {
  const run = (dataset, rest, hours = 1) => ({ dataset, id: "1", at: hoursAgo(hours), ...rest });
  await sendRuns(
    run("clean", { inputs: ["raw", "mart"] }),
    run("mart", { inputs: ["clean"], consumers: [{ name: "Revenue" }] }),
    run("scratch", { inputs: ["mart"] }),
    run("forgotten", { consumers: [{ name: "Old report" }] }, 24 * 100),
  );
  expect(await important()).toEqual(["clean", "mart", "raw"]);

  await ok("POST", "contracts", { text: "dataset: scratch\ntier: 1" });
  await ok("PATCH", "datasets/clean", { tier: "Minor" });
  expect(await important()).toEqual(["mart", "raw", "scratch"]);

  await ok("PATCH", "datasets/scratch", { tier: "minor" });
  expect(await important()).toEqual(["mart", "raw"]);
  await ok("PATCH", "datasets/scratch", { tier: null });
  expect(await get("datasets/scratch")).toMatchObject({ tier: "critical" });
  expect((await call("PATCH", "datasets/scratch", { tier: "gold" })).body.error.message).toContain(
    "critical, important or minor",
  );
});
