import { expect, test } from "vitest";
import { describeUrl, parseConnectionUrl } from "@/lib/model/connection";
import { warehouseAddress } from "@/lib/model/warehouse-address";

test.each([
  ["postgres://ada@db.example.com/shop", "verified", 5432],
  ["postgresql://ada@db.example.com/shop?sslmode=prefer", "verified", 5432],
  ["postgresql://ada:pw@db.example.com/shop?sslmode=disable", "off", 5432],
  ["postgresql://ada@127.0.0.1.example.com/shop", "verified", 5432],
  ["postgresql://ada@[::1]:6432/shop", "off", 6432],
  ["trino://ada@lake.example.com", "verified", 443],
  ["trino://ada@lake.example.com?sslmode=disable", "off", 8080],
  ["trino://ada@localhost?sslrootcert=ca.pem", "verified", 443],
  ["databricks://token:pw@dbc.example.com/abc?sslmode=no-verify", "unverified", 443],
])("TLS for %s is %s", (url, tls, port) => {
  expect(warehouseAddress(url)).toMatchObject({ tls, port });
});

test.each([
  ["trino://ada:hunter2@lake.example.com?sslmode=disable", "plain HTTP"],
  ["databricks://token:hunter2@dbc.example.com/abc?sslmode=disable", "plain HTTP"],
  ["databricks://token:hunter2@dbc.example.com", "warehouse's id"],
  ["databricks://hunter2@dbc.example.com/abc", "token:TOKEN"],
  ["postgresql://ada:hunter2/x@db/shop", "%2F"],
  ["postgresql://ada:12/hunter2@db/shop", "%2F"],
  ["postgresql://ada:12?hunter2@db/shop", "%3F"],
  ["postgresql://ada:hunter2%@db/shop", "%25"],
  ["postgresql://ada@db/shop?password=hunter2", 'unknown option "password"'],
  ["postgresql://ada@db/shop?sslmode=hunter2", "sslmode takes"],
  ["postgresql://db/shop", "needs a user"],
  ["mysql://ada:hunter2@db/shop", "starts with postgresql://"],
  ["kafka://broker:9092", "no tables"],
])("%s is refused with its cause, and without its secret", (url, cause) => {
  expect(() => warehouseAddress(url)).toThrow(cause);
  expect(() => warehouseAddress(url)).not.toThrow("hunter2");
});

test("a URL is read as people paste it, and described without its secret", () => {
  expect(parseConnectionUrl(" postgresql://ada%40corp:p@ss:w%2Frd@DB:5432/my%20shop\n")).toMatchObject({
    user: "ada@corp",
    password: "p@ss:w/rd",
    hosts: [{ host: "db", port: 5432 }],
    path: ["my shop"],
  });
  for (const rest of ["/abc", "/sql/1.0/warehouses/abc", "?http_path=/sql/1.0/warehouses/abc"])
    expect(warehouseAddress(`databricks://token:pw@dbc.example.com${rest}`).path).toEqual(["abc"]);
  expect(describeUrl("trino://ada:pw@lake:8443/hive/silver?auth=token")).toEqual({
    engine: "trino",
    host: "lake:8443",
    database: "hive.silver",
    user: "ada",
  });
});
