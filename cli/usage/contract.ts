import type { Command } from "commander";

export function declareContract(program: Command): void {
  const contract = program.command("contract").description("work with contract files");

  contract
    .command("push")
    .description("register a contract's file for the server to run, on its schedule and on request")
    .argument("<contract>", "a file under a folder that the server allows")
    .option("--server-path <path>", "where the server sees the same file, if not at the same path")
    .option("--table <name>", "which table is meant, in an ODCS contract that has several")
    .option("--environment <name>", "where its results belong (default: the token's, or production)")
    .option("--json", "print the schedule as JSON")
    .action(async (path, options) => (await import("@/cli/contract-push")).contractPush(path, options));

  contract
    .command("diff")
    .description("list what changed between two contracts, and exit 1 if it can break a consumer")
    .argument("<old>", "a Sluice or ODCS contract")
    .argument("<new>")
    .option("--table <name>", "which table is meant, in ODCS contracts that have several")
    .option("--json", "print the changes as JSON")
    .action(async (old, next, options) => (await import("@/cli/contract-diff")).contractDiff(old, next, options));

  contract
    .command("schema")
    .description("print the JSON Schema that gives editors completion")
    .action(async () => (await import("@/cli/contract-schema")).printContractSchema());
}
