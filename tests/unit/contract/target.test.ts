import { expect, test } from "vitest";
import { faultOf } from "@/lib/model/contract/faults";
import { Contract } from "@/lib/model/contract/schema";

const STAGED = { dataset: "orders", source: { connection: "wh", table: "staging" }, mode: "load", key: "id" };
const quarantineFrom = { table: "held", reasons: "why", time: "at" };
const faultIn = (changes) => faultOf(Contract.parse({ ...STAGED, target: { table: "orders" }, ...changes }))?.message;

test("a staging table, or an audit with a quarantine table, may release into a table", () => {
  expect([faultIn({}), faultIn({ mode: "audit", quarantineFrom })]).toEqual([undefined, undefined]);
});

test.each([
  [
    { source: { path: "orders.csv" }, target: { connection: "wh", table: "orders" } },
    "does not load files into a table",
  ],
  [{ target: { path: "out", table: "orders" } }, "either a path, or a table"],
  [{ key: undefined }, "needs a key"],
  [{ mode: "audit" }, "an audit publishes nothing"],
  [{ target: { table: "Staging" } }, "is the source itself"],
  [{ target: { table: "held" }, quarantineFrom }, "is the quarantine table itself"],
  [{ source: { path: "orders.csv" }, target: undefined, quarantineFrom }, "needs a connection"],
])("%j is refused", (changes, cause) => {
  expect(faultIn(changes)).toContain(cause);
});
