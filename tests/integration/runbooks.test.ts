import { expect, test } from "vitest";
import { transact } from "@/lib/platform/store/transaction";
import { findDatasetId } from "@/lib/services/datasets/find";
import { findRunbookStep } from "@/lib/services/runbooks/find";
import { addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const failing = (dataset) => ({ dataset, id: "1", at: hoursAgo(1), checks: [{ name: "totals", status: "fail" }] });
const write = (check, step, options?, name = "orders") =>
  call("PATCH", `datasets/${name}/runbook`, { check, step }, options);
const stepFor = (...faults) =>
  transact(async (tx) => findRunbookStep(tx, await findDatasetId(tx, "production", "orders"), faults));

test("a fault gets its check's step, or else the dataset's, and a typed step wins until it is removed", async () => {
  const text = "dataset: orders\nmaxDropRate: 5%\nrunbook: { drop_rate: Call the supplier., default: Tell sales. }";
  await ok("POST", "contracts", { text, at: hoursAgo(2) });
  await sendRuns(failing("orders"));
  expect(await stepFor({ type: "failed", check: "totals" })).toEqual({ check: null, step: "Tell sales." });
  expect(await stepFor({ type: "stopped" }, { type: "overLimit" })).toMatchObject({ step: "Call the supplier." });

  await write("totals", " Rebuild it.\r\nThen look again. ");
  await write(null, "Page us.");
  expect((await get("datasets/orders")).runbook).toEqual({ check: "totals", step: "Rebuild it.\nThen look again." });
  expect((await get("datasets/orders/runbook")).items[0]).toMatchObject({
    step: "Page us.",
    contractStep: "Tell sales.",
  });
  await write(null, "");
  expect(await stepFor({ type: "stopped" })).toMatchObject({ step: "Tell sales." });
});

test("an editor types steps for checks that exist, and they follow a merge", async () => {
  await sendRuns(failing("orders"), failing("twin"));
  expect((await write("totals", "x", await addUser("viewer"))).status).toBe(403);
  expect((await write("totls", "x")).body.error.message).toContain('Did you mean "totals"?');
  await write("totals", "Ours.");
  await write("totals", "Theirs.", undefined, "twin");
  await write(null, "Anything.", undefined, "twin");
  await ok("POST", "datasets/orders/merge", { from: "twin" });
  expect((await get("datasets/orders/runbook")).items.map(({ step }) => step)).toEqual(["Anything.", "Ours."]);
});
