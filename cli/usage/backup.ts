import type { Command } from "commander";

export function declareBackup(program: Command): void {
  program
    .command("backup")
    .description("write the whole store and its key to a file, whether or not the server runs")
    .argument("<file>")
    .action(async (file) => (await import("@/cli/backup")).backup(file));
  program
    .command("restore")
    .description("make the store what a backup holds, while no server runs")
    .argument("<file>")
    .option("--replace", "delete what the store holds now")
    .action(async (file, options) => (await import("@/cli/restore")).restore(file, options));
}
