// The least that a Node program can do: run a file of SQL, and print its last statement's row.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// Importing a CommonJS package makes Node scan its source for exports, which requiring it does not.
const { DuckDBInstance }: typeof import("@duckdb/node-api") = createRequire(import.meta.url)("@duckdb/node-api");

const connection = await (await DuckDBInstance.create()).connect();
const result = await connection.runAndReadAll(readFileSync(process.argv[2] ?? "", "utf8"));
console.log(JSON.stringify(result.getRowObjectsJson()[0]));
