import { expect, test } from "vitest";
import { textOf, valuesOf } from "@/components/connections/form-values";

test.each([
  "postgresql://me%40corp:p%40ss%2F%23%25@[::1]:5433/my%20db?sslmode=require&options=-c+x%3D1",
  "trino://me@trino.example.com/hive/silver?auth=token&session.query_max_memory=1GB",
  "databricks://token:dapi1@dbc.example.com/sql/1.0/warehouses/abc?catalog=main",
  "databricks://client:secret@dbc.example.com:8443/abc",
  "kafka://me:pw@a.example.com:9092,b.example.com:9093?mechanism=plain",
])("the fields lose nothing of %s", (url) => {
  expect(textOf(valuesOf(url))).toBe(url);
});

test("a host may be copied from an address bar, or have its port in it", () => {
  const workspace = { engine: "databricks", host: " https://DBC.example.com/?o=1 ", path0: "/sql/1.0/warehouses/abc " };
  expect(textOf({ ...workspace, secret: "t" })).toBe("databricks://token:t@dbc.example.com/sql/1.0/warehouses/abc");
  expect(textOf({ engine: "postgresql", host: "db:5433", user: "me " })).toBe("postgresql://me@db:5433");
});

test.each([
  [{ host: "me:secret@db" }, "The host must be"],
  [{ host: "db", port: "54x" }, "The port must be"],
  [{ host: "db", path1: "silver" }, "needs its catalog"],
])("%o names the field at fault", (values, message) => {
  expect(() => textOf({ engine: "trino", ...values })).toThrow(message);
});
