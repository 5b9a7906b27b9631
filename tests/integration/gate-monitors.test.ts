// No job runs between the last load or the deadline and the question, as when a pipeline asks at once.
import { expect, test, vi } from "vitest";
import { get, ok, sendRuns } from "../support/api";
import { at, load, loads, time, timesUpTo, withClock } from "../support/monitors";
import { withEmptyStore } from "../support/store";

withEmptyStore();
withClock();

const NIGHTS = timesUpTo("2027-03-09T02:00", 40);
const gate = (name = "orders") => get(`datasets/${name}/gate`);
const contract = (keys) => ok("POST", "contracts", { text: `dataset: orders\n${keys}` });

async function halfDelivery() {
  vi.setSystemTime(time("2027-03-10T02:01"));
  await sendRuns(load("2027-03-10T02:00", 400), load("2027-03-10T02:00", 5, { dataset: "mart", inputs: ["orders"] }));
}

test("a learned verdict is only listed, unless the contract or the page opts in", async () => {
  await at("2027-03-09T03:00", ...loads(NIGHTS));
  await halfDelivery();
  expect((await at("2027-03-10T02:02")).health).toBe("unhealthy");
  expect(await gate("mart")).toMatchObject({ state: "open", notes: [{ type: "learned", dataset: "orders" }] });
  await contract("gate: { closeOn: learned }");
  expect(await gate("mart")).toMatchObject({ state: "closed", notes: [] });
  await ok("PATCH", "datasets/orders/gate/settings", { closeOn: [] });
  expect((await gate("mart")).state).toBe("open");
  await ok("PATCH", "datasets/orders/gate/settings", { closeOn: null });
  expect((await gate("mart")).state).toBe("closed");
});

test.each(["gate: { closeOn: [learned] }", "monitors: { dayOnDay: 30% }"])(
  "with %s, a half delivery closes the gate before the job has judged it",
  async (keys) => {
    await at("2027-03-09T03:00", ...loads(NIGHTS));
    await contract(keys);
    expect((await gate()).state).toBe("open");
    await halfDelivery();
    expect((await gate("mart")).state).toBe("closed");
  },
);

test("a learned deadline closes the gate as it passes", async () => {
  await at("2027-03-09T03:00", ...loads(NIGHTS));
  await ok("PATCH", "datasets/orders/gate/settings", { closeOn: ["learned"] });
  vi.setSystemTime(time("2027-03-10T20:00"));
  expect(await gate()).toMatchObject({ state: "closed", reasons: [{ type: "unhealthy" }] });
});

test("a learned verdict does not open the gate of a dataset that has no checks", async () => {
  await at("2027-03-09T03:00", ...loads(NIGHTS).map((run) => ({ ...run, checks: [] })));
  expect((await gate()).state).toBe("unknown");
  expect((await at("2027-03-10T20:00")).health).toBe("unhealthy");
  expect((await gate()).state).toBe("unknown");
});
