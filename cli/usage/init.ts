import { type Command, Option } from "commander";

export function declareInit(program: Command): void {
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
    .action(async (path, options) => (await import("@/cli/init")).init(path, options));
}
