import { expect, test } from "vitest";
import { matchNames } from "@/lib/model/namesakes/match";

/** `name (server)` is a dataset that has the short name, and an alias on that server. */
function suggested(names: string[]) {
  const datasets = names.map((text, id) => {
    const [, name, server] = /^(.*?)(?: \((.*)\))?$/.exec(text);
    return { id, name, servers: server ? [server] : [] };
  });
  return matchNames(datasets).map(({ from, into }) => `${from.name} > ${into.name}`);
}

test.each([
  [["orders", "shop.silver.orders"], ["orders > shop.silver.orders"]],
  [
    ["orders", "silver.orders", "shop.silver.orders"],
    ["orders > shop.silver.orders", "silver.orders > shop.silver.orders"],
  ],
  [["orders (silver)", "shop.bronze.orders", "shop.silver.orders"], ["orders > shop.silver.orders"]],
  [["orders@crm_db", "crm.public.orders", "shop.public.orders"], ["orders@crm_db > crm.public.orders"]],
  [
    ["s3://lake/silver/orders", "shop.bronze.orders", "shop.silver.orders"],
    ["s3://lake/silver/orders > shop.silver.orders"],
  ],
  [
    ["dbfs:/warehouse/silver.db/orders/day=1", "silver.orders"],
    ["dbfs:/warehouse/silver.db/orders/day=1 > silver.orders"],
  ],
  [["abfss://silver@lake.example/orders", "silver.orders"], ["abfss://silver@lake.example/orders > silver.orders"]],
  [["silver_orders (lake)", "shop.bronze.orders", "shop.silver.orders"], ["silver_orders > shop.silver.orders"]],
  [["orders_asset (lake)", "shop.public.orders"], ["orders_asset > shop.public.orders"]],
  [["orders (shop)", "orders@warehouse"], ["orders@warehouse > orders"]],
  [["public.orders (db:5432)", "public.orders@db"], ["public.orders@db > public.orders"]],
])("%j gives %j", (names, expected) => {
  expect(suggested(names)).toEqual(expected);
  expect(suggested(names.toReversed())).toEqual(expected);
});

test.each([
  ["bronze.orders", "silver.orders"],
  ["bronze.orders", "shop.silver.orders"],
  ["orders", "bronze.orders", "silver.orders"],
  ["silver.orders", "dev.silver.orders", "prod.silver.orders"],
  ["orders (bronze)", "shop.silver.orders"],
  ["orders (bronze)", "orders@silver"],
  ["orders (eu)", "orders@us", "orders@asia"],
  ["public.orders (primary:5432)", "public.orders@replica:5432"],
  ["public.orders (db:5432)", "public.orders@db:5433"],
  ["s3://lake/bronze/orders", "silver.orders"],
  ["s3://dev-lake/silver/orders", "prod.silver.orders"],
  ["s3://lake/silver/orders.csv", "silver.orders"],
  ["s3://lake/orders", "orders"],
  ["kafka://broker/silver/orders", "silver.orders"],
  ["stg_orders (shop)", "shop.marts.orders"],
  ["silver_orders", "silver.orders"],
])("%s and %s are not suggested", (...names) => {
  expect(suggested(names)).toEqual([]);
});
