// A check that ends, by a kill or a full disk, after publishing and before its run is kept.
import { expect, test } from "vitest";
import { newSite } from "../../support/engine";

const source = { path: "in/{delivery}.csv" };
const newFeed = () => newSite({ "in/1.csv": "id\n1\n-1\n", "in/2.csv": "id\n2\n" });
const deliveriesOf = (results) => results.map(({ delivery }) => delivery);

function cutOffAt(delivery) {
  return async ({ run }) => {
    if (run.delivery === delivery) throw new Error("cut off");
  };
}

test("a delivery that was published again with no run to show for it is due", async () => {
  const site = newFeed();
  const contract = { source, target: { path: "out" }, columns: { id: "bigint" } };
  await site.checkAll(contract);
  const stricter = { ...contract, expectations: [{ name: "positive", condition: "id > 0", action: "quarantine" }] };
  await expect(site.checkAll(stricter, { delivery: "1", onChecked: cutOffAt("1") })).rejects.toThrow("cut off");
  // Its other row is now neither in the target nor in the queue.
  expect(await site.read("out/delivery-1.parquet")).toEqual([["1"]]);

  expect(await site.check(stricter)).toMatchObject({ delivery: "1", quarantine: [{ values: { id: "-1" } }] });
  expect(deliveriesOf(await site.checkAll(stricter))).toEqual(["2"]);
});

test("--out gets every delivery of a check that was cut off", async () => {
  const site = newFeed();
  const [contract, out] = [{ source, mode: "load" }, site.path("out")];
  await expect(site.checkAll(contract, { out, onChecked: cutOffAt("2") })).rejects.toThrow("cut off");

  expect(deliveriesOf(await site.checkAll(contract, { out }))).toEqual(["1", "2"]);
  expect((await site.read("out/accepted.parquet")).flat().sort()).toEqual(["-1", "1", "2"]);
});
