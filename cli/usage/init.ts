import type { Command } from "commander";
import { withReadingOptions } from "./reading";

export function declareInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a starting contract from the data")
    .argument("<file>", "a CSV, JSON lines, Parquet or DuckDB file, a folder, or a glob in quotes")
    .option("--out <file>", "where to write it (default: the dataset's name, with .yml)")
    .option("--dataset <name>", "its name in the dashboard (default: from the file's name)")
    .option("--table <name>", "the table, in a DuckDB file")
    .option("--force", "replace the contract if it exists");
  withReadingOptions(command).action(async (path, options) => (await import("@/cli/init")).init(path, options));
}
