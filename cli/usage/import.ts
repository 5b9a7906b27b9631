import type { Command } from "commander";

export function declareImport(program: Command): void {
  program
    .command("import")
    .description("send other tools' output to the server")
    .argument("<file...>", "results of dbt, Great Expectations, Soda, Databricks and others, or folders of them")
    .option("--environment <name>", "where the results belong (default: the token's, or production)")
    .option("--dataset <name>", "the dataset that the file is about")
    .option("--at <time>", "when it was written, for a file that has no time: 2027-01-02T02:04:11Z")
    .option("--reasons <column>", "a quarantine table's column that says why each row is there")
    .option("--id <column>", "a quarantine table's column that tells its rows apart")
    .option("--time <column>", "a quarantine table's column that says when each row was quarantined")
    .option("--json", "print the account as JSON")
    .action(async (paths, options) => (await import("@/cli/import")).importFiles(paths, options));
}
