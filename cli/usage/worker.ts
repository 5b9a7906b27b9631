import type { Command } from "commander";

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function declareWorker(program: Command): void {
  program
    .command("worker")
    .description("run scheduled checks on this machine, for a server elsewhere; needs a worker token in SLUICE_TOKEN")
    .option(
      "--allow-folder <folder>",
      "run the contracts in this folder, and read and write their files there; repeatable",
      repeated,
    )
    .option("--server <url>", "a server's address; repeat it to fail over (default: SLUICE_URL)", repeated)
    .option("--concurrency <number>", "how many checks to run at once (default: SLUICE_RUN_CONCURRENCY, or 2)")
    .option("--name <name>", "what the dashboard calls it (default: the host's name)")
    .action(async (options) => (await import("@/cli/worker")).worker(options));
}
