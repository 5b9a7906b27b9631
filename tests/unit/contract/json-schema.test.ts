import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { contractJsonSchema } from "@/lib/model/contract/json-schema";
import published from "@/public/contract.schema.json";
import { ORDERS } from "./example";

const accepts = (text: string) => new Ajv({ allowUnionTypes: true }).validate(published, parse(text));

test("the published schema is current (sluice contract schema > public/contract.schema.json)", () => {
  expect(published).toEqual(contractJsonSchema());
});

test("it accepts a full contract, and the short forms", () => {
  expect(accepts(ORDERS)).toBe(true);
  expect(accepts("dataset: d\nkey: id\ncolumns: { id: bigint, note, n: { min: 0, allowed: [1, a] } }")).toBe(true);
});

test.each([
  ["owner:", "ownr:"],
  ["required:", "requird:"],
  ["action: quarantine", "action: quarentine"],
  ["required: true", "required: 5"],
  ["dataset: sales.silver.orders", ""],
])("it refuses %j typed as %j", (right, wrong) => {
  expect(accepts(ORDERS.replace(right, wrong))).toBe(false);
});
