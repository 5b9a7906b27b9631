import type { Command } from "commander";
import { memoryOption, timeoutOption } from "./limits";

export function declareQuarantine(program: Command): void {
  program
    .command("quarantine")
    .description("work with quarantined rows")
    .command("pull")
    .description("deliver the released batches that wait for this contract's pipeline")
    .argument("<contract>", "a Sluice or ODCS contract")
    .option("--out <folder>", "write each batch's Parquet file here, in place of the contract's target")
    .option("--reason <text>", "for the audit log, when your token did not send the rows")
    .option("--table <name>", "which table is meant, in an ODCS contract that has several")
    .option("--environment <name>", "where the dataset is (default: the token's, or production)")
    .option("--json", "print the batches as JSON")
    .addOption(timeoutOption("batch"))
    .addOption(memoryOption())
    .action(async (path, options) => (await import("@/cli/quarantine-pull")).quarantinePull(path, options));
}
