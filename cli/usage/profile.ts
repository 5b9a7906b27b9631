import type { Command } from "commander";
import { withReadingOptions } from "./reading";

export function declareProfile(program: Command): void {
  const command = program
    .command("profile")
    .description("describe each column of the data: nulls, distinct values, range, histogram and patterns")
    .argument("<file>", "a contract (.yml), or a CSV, JSON lines, Parquet or DuckDB file, a folder or a glob in quotes")
    .option("--segment <column>", "also profile the rows for each of this column's 20 most frequent values")
    .option("--json", "print the whole profile as JSON")
    .option("--suggest", "print rules that the data keeps, as YAML, in place of the table")
    .option("--input <file>", "with a contract: profile this file, folder or glob in place of its source")
    .option("--delivery <name>", "with a contract: profile this delivery (default: the newest)")
    .option("--no-report", "with a contract: send nothing to a server")
    .option("--dataset <name>", "with a file: send its counts, and no values, to the server under this name")
    .option("--environment <name>", "where the profile belongs (default: the token's, or production)")
    .option("--table <name>", "the table, in a DuckDB file or an ODCS contract that has several");
  withReadingOptions(command).action(async (path, options) => (await import("@/cli/profile")).profile(path, options));
}
