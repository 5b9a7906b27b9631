import type { Command } from "commander";

export function declareImport(program: Command): void {
  program
    .command("import")
    .description("send other tools' output to the server")
    .argument("<file...>", "run records, Lakeflow event logs, dbt artifacts, OpenLineage events, or folders of them")
    .option("--environment <name>", "where the results belong (default: the token's, or production)")
    .option("--json", "print the account as JSON")
    .action(async (paths, options) => (await import("@/cli/import")).importFiles(paths, options));
}
