import { type Command, Option } from "commander";
import { memoryOption, timeoutOption } from "./limits";

export function declareSql(program: Command): void {
  program
    .command("sql")
    .description("print the SELECT of the rows that a contract accepts from its staging table")
    .argument("<contract>", "a contract with a table as its source, and mode: load")
    .option("--partition <value>", "only this partition: a value of source.partition, or COLUMN=VALUE")
    .option(
      "--environment <name>",
      "whose last check an incremental source follows (default: the token's, or production)",
    )
    .option("--published", "print nothing, and note that an incremental source's last SELECT was published")
    .addOption(new Option("--unpublished", "or that it was not, so that the next has its rows").conflicts("published"))
    .addOption(timeoutOption("statement"))
    .addOption(memoryOption())
    .action(async (path, options) => (await import("@/cli/sql")).printSql(path, options));
}
