// Runs contracts in process, on files in a folder that lasts for one test.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { stringify as toCsv } from "csv-stringify/sync";
import { onTestFinished } from "vitest";
import { stringify as toYaml } from "yaml";
import { checkContract } from "@/lib/engine/check-contract";
import { patternOf } from "@/lib/engine/duckdb/dialect";
import { quoteName, quoteText } from "@/lib/engine/sql";
import { outcomeOf } from "@/lib/engine/verdicts";
import { parseContract } from "@/lib/model/contract/parse";
import { contractVersion } from "@/lib/platform/contract-version";
import { removeFolder, temporaryFolder } from "./server";

export const MAIN_FORMATS = ["csv", "parquet", "duckdb"];
export const FORMATS = [...MAIN_FORMATS, "tsv", "jsonl", "csv.gz", "jsonl.gz", "view"];

let shared: Promise<DuckDBInstance>;

/** Runs SQL outside the engine, and gives the last statement's rows. */
export async function sql(statements) {
  shared ??= DuckDBInstance.create();
  const connection = await (await shared).connect();
  try {
    return (await connection.runAndReadAll(`SET TimeZone = 'UTC'; ${statements}`)).getRowsJson();
  } finally {
    connection.closeSync();
  }
}

/** `types` maps each column to its SQL type, which the formats that have types store. */
function selectOf({ types, rows }) {
  const literal = (value) => (value === null ? "NULL" : quoteText(String(value)));
  const columns = Object.entries(types).map(
    ([name, type], index) => `CAST(cells[${index + 1}] AS ${type}) AS ${quoteName(name)}`,
  );
  const lists = rows.map((row) => `[${row.map(literal)}]`);
  return `SELECT ${columns} FROM (SELECT unnest([${lists}]::VARCHAR[][]) AS cells)`;
}

function textOf({ types, rows }, format) {
  const names = Object.keys(types);
  if (format !== "jsonl") return toCsv([names, ...rows], { delimiter: format === "tsv" ? "\t" : "," });
  const json = (value, type) =>
    /int|decimal|double/i.test(type) && /^-?\d/.test(value) ? String(value) : JSON.stringify(value);
  const member = (value, index) => `${JSON.stringify(names[index])}:${json(value, types[names[index]])}`;
  return rows.map((row) => `{${row.map(member)}}\n`).join("");
}

function resultOf(finished) {
  const { run, rowsFile } = finished;
  const lines = existsSync(rowsFile ?? "") ? readFileSync(rowsFile, "utf8").split("\n").filter(Boolean) : [];
  return {
    ...finished,
    ...run,
    checks: Object.fromEntries(run.checks.map((check) => [check.name, check])),
    /** The checks that did not simply pass, as "status" or "status count". */
    broken: Object.fromEntries(
      run.checks
        .filter(({ status, failed }) => status !== "pass" || failed)
        .map(({ name, status, failed }) => [name, failed ? `${status} ${failed}` : status]),
    ),
    outcome: outcomeOf(run.checks),
    quarantine: lines.map((line) => JSON.parse(line)),
  };
}

export function newSite(initial = {}) {
  const folder = realpathSync(temporaryFolder());
  onTestFinished(() => removeFolder(folder));
  const path = (name) => join(folder, name);
  let made = 0;
  const site = {
    folder,
    path,
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), content);
      }
    },
    /** Saves `{ types, rows }` in a format, and gives the source that reads it. */
    async save(table, format, stem = "data") {
      const name = `${stem}.${format === "view" ? "duckdb" : format}`;
      const [kind, gzip] = format.split(".");
      if (kind === "duckdb" || kind === "view") {
        rmSync(path(name), { force: true });
        await sql(`ATTACH ${quoteText(path(name))} AS saved;
          CREATE ${kind === "view" ? "VIEW" : "TABLE"} saved.items AS ${selectOf(table)}; DETACH saved`);
        return { path: name, table: "items" };
      }
      site.write({ [name]: kind === "parquet" ? "" : gzip ? gzipSync(textOf(table, kind)) : textOf(table, kind) });
      if (kind === "parquet") await sql(`COPY (${selectOf(table)}) TO ${quoteText(path(name))} (FORMAT parquet)`);
      return { path: name };
    },
    /** One result for each delivery taken. */
    async checkAll(contract, options = {}) {
      const text = toYaml({ dataset: "shop.items", ...contract });
      const results = [];
      await checkContract({
        contract: parseContract(text, { name: "contract.yml" }).contract,
        version: contractVersion(text),
        base: folder,
        limits: { seconds: 50, memoryMib: 256 },
        memoryFile: path(".memory"),
        newRowsFile: () => path(`.rows-${made++}`),
        onChecked: async (finished) => void results.push(resultOf(finished)),
        ...options,
      });
      return results;
    },
    async check(contract, options = {}) {
      const results = await site.checkAll(contract, options);
      if (results.length !== 1) throw new Error(`Expected one run, and got ${results.length}.`);
      return results[0];
    },
    /** A load into `out`, with the rows that it accepted. */
    async load(contract, options = {}) {
      const result = await site.check({ mode: "load", ...contract }, { out: path("out"), ...options });
      return { ...result, accepted: result.stopped ? undefined : await site.read("out/accepted.parquet") };
    },
    /** Every value as text. */
    read: (name) => sql(`SELECT COLUMNS(*)::VARCHAR FROM read_parquet(${quoteText(`${patternOf(folder)}/${name}`)})`),
    /** What a reader of the folder sees. */
    list: (name) => (existsSync(path(name)) ? readdirSync(path(name)).filter((file) => !file.startsWith(".")) : []),
  };
  site.write(initial);
  return site;
}

export async function loadTable(format, table, contract) {
  const site = newSite();
  return site.load({ ...contract, source: { ...(await site.save(table, format)), ...contract.source } });
}

export function loadText(text, contract, name = "data.csv") {
  return newSite({ [name]: text }).load({ ...contract, source: { path: name, ...contract.source } });
}

/** The columns of a contract that declares the table's own types. */
export function declaredTypes({ types }) {
  return Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }]));
}

export const ledger = (received, accepted, dropped, quarantined) => ({ received, accepted, dropped, quarantined });

/** Each quarantined row as "origin reasons". */
export const heldIn = ({ quarantine }) => quarantine.map(({ origin, reasons }) => `${origin} ${reasons}`);
