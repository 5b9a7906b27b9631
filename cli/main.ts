#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { isSluiceError } from "@/lib/model/errors";
import { setInstallRoot } from "@/lib/platform/install";
import { version } from "@/package.json";
import { EXIT } from "./exit";
import { printProblem } from "./terminal";

setInstallRoot(fileURLToPath(new URL("..", import.meta.url)));

const program = new Command("sluice")
  .description("A self-hosted dashboard for data quality.")
  .version(version)
  // Commander's own code for bad usage is 1, which here means that the data is bad.
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.couldNotTell));

// Each command is loaded when it runs, so that none pays for another's start-up.
program
  .command("serve")
  .description("run the dashboard, the API and the background jobs")
  .option("--demo", "load the sample data")
  .addOption(new Option("--port <number>", "the port, or 0 for any free one").env("PORT").default("3000"))
  .option("--host <address>", "the address to listen on, such as 0.0.0.0 for all", "127.0.0.1")
  .action(async (options) => (await import("./serve")).serve(options));

program
  .command("import")
  .description("send other tools' output to the server")
  .argument("<file...>", "run records, Lakeflow event logs, dbt artifacts, OpenLineage events, or folders of them")
  .option("--environment <name>", "where the results belong (default: the token's, or production)")
  .option("--json", "print the account as JSON")
  .action(async (paths, options) => (await import("./import")).importFiles(paths, options));

program
  .command("check")
  .description("run a contract: route every row, publish the good ones and report to the server")
  .argument("<contract>", "a Sluice or ODCS contract")
  .option("--input <file>", "check this file, folder or glob in place of the contract's source")
  .option("--delivery <name>", "check this delivery; with --input, what to call it")
  .option("--out <folder>", "write accepted.parquet and quarantined.parquet here, in place of the contract's target")
  .option("--table <name>", "which table is meant, in an ODCS contract that has several")
  .option("--dry-run", "publish and report nothing")
  .option("--no-report", "publish, but send nothing to a server and keep nothing for one")
  .option("--environment <name>", "where the results belong (default: the token's, or production)")
  .option("--json", "print the run records as JSON")
  .option("--junit <file>", "also write the results as JUnit XML")
  .option("--timeout <duration>", "the time allowed for each delivery", "30m")
  .option("--memory <MiB>", "the memory that DuckDB may hold before it spills to disk", "1280")
  .action(async (path, options) => (await import("./check")).check(path, options));

program
  .command("init")
  .description("write a starting contract from the data")
  .argument("<file>", "a CSV, JSON lines, Parquet or DuckDB file, a folder, or a glob in quotes")
  .option("--out <file>", "where to write it (default: the dataset's name, with .yml)")
  .option("--dataset <name>", "its name in the dashboard (default: from the file's name)")
  .option("--table <name>", "the table, in a DuckDB file")
  .option("--force", "replace the contract if it exists")
  .option("--date-format <format>", "how dates are spelt, like DD/MM/YYYY, where the values leave it open")
  .addOption(new Option("--decimal <mark>", "the decimal mark, where the values leave it open").choices([".", ","]))
  .option("--encoding <name>", "the file's encoding, if not UTF-8")
  .option("--timeout <duration>", "the time allowed for each reading of the data", "30m")
  .option("--memory <MiB>", "the memory that DuckDB may hold before it spills to disk", "1280")
  .action(async (path, options) => (await import("./init")).init(path, options));

const contract = program.command("contract").description("work with contract files");

contract
  .command("diff")
  .description("list what changed between two contracts, and exit 1 if it can break a consumer")
  .argument("<old>", "a Sluice or ODCS contract")
  .argument("<new>")
  .option("--table <name>", "which table is meant, in ODCS contracts that have several")
  .option("--json", "print the changes as JSON")
  .action(async (old, next, options) => (await import("./contract-diff")).contractDiff(old, next, options));

contract
  .command("schema")
  .description("print the JSON Schema that gives editors completion")
  .action(async () => (await import("./contract-schema")).printContractSchema());

program
  .command("reset-password")
  .description("print a one-time link that sets a user's password")
  .argument("<email>")
  .action(async (email) => (await import("./reset-password")).resetPassword(email));

try {
  await program.parseAsync();
} catch (error) {
  // A refusal by the operating system names its file and cause, and is no bug of ours.
  if (isSluiceError(error) || (error instanceof Error && "syscall" in error)) printProblem(error.message);
  else console.error(error);
  process.exit(EXIT.couldNotTell);
}
