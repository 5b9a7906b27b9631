import { join } from "node:path";
import { expect, test } from "vitest";
import { Marks } from "@/lib/jobs/check/marks";
import { get, ok } from "../support/api";
import { newSite } from "../support/engine";
import { withEmptyStore } from "../support/store";

withEmptyStore();

test("marks follow one another by turn, so one that arrives late never takes the place of a later one", async () => {
  await ok("POST", "runs", { runs: [{ dataset: "orders", id: "1", at: new Date().toISOString(), checks: [] }] });
  const { folder } = newSite();
  const ask = async (key) => (await get(`marks?dataset=orders&key=${key}`)).mark;
  const [slow, quick] = ["slow", "quick"].map((machine) => new Marks(join(folder, machine), ask));
  const send = (mark) => ok("POST", "marks", { ...mark, dataset: "orders" });
  async function advance(marks, value) {
    await marks.find("id");
    const mark = marks.following({ key: "id", value });
    marks.keep(mark);
    return mark;
  }

  const delayed = await advance(slow, "4");
  await send(await advance(quick, "6"));
  await send(delayed);
  expect([await slow.find("id"), await quick.find("id")]).toEqual(["6", "6"]);
  await send(await advance(slow, "9"));
  expect(await quick.find("id")).toBe("9");
});
