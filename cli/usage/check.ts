import { type Command, Option } from "commander";
import { memoryOption, timeoutOption } from "./limits";

export function declareCheck(program: Command): void {
  program
    .command("check")
    .description("run a contract: route every row, publish the good ones and report to the server")
    .argument("<contract>", "a Sluice or ODCS contract")
    .option("--input <file>", "check this file, folder or glob in place of the contract's source")
    .option("--delivery <name>", "check this delivery; with --input, what to call it")
    .option("--partition <value>", "check this partition of a table: a value of source.partition, or COLUMN=VALUE")
    .option("--all-rows", "check all of a table whose contract takes only its new rows or its newest partition")
    .option("--restart", "take all rows of an incremental table as new, and go on from there")
    .addOption(
      new Option("--resume", "take its new rows, though the earlier ones have changed").conflicts([
        "restart",
        "allRows",
      ]),
    )
    .option("--out <folder>", "write accepted.parquet and quarantined.parquet here, in place of the contract's target")
    .option("--table <name>", "which table is meant, in an ODCS contract that has several")
    .option("--dry-run", "publish and report nothing")
    .option("--no-report", "publish, but send nothing to a server and keep nothing for one")
    .option("--environment <name>", "where the results belong (default: the token's, or production)")
    .option("--profile", "also profile the columns of the rows received, as the contract's profile key does")
    .option("--segment <column>", "profile them for each value of this column too")
    .option("--json", "print the run records as JSON")
    .option("--junit <file>", "also write the results as JUnit XML")
    .addOption(timeoutOption("delivery"))
    .addOption(memoryOption())
    .action(async (path, options) => (await import("@/cli/check")).check(path, options));
}
