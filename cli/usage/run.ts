import type { Command } from "commander";

export function declareRun(program: Command): void {
  program
    .command("run")
    .description("have the server run a dataset's registered contract now")
    .argument("<dataset>")
    .option("--wait", "wait for the outcome, and exit by it: 0 go ahead, 1 bad data, 2 could not tell")
    .option("--timeout <duration>", "how long to wait; the run itself goes on", "2h")
    .option("--environment <name>", "where the dataset is (default: the token's, or production)")
    .option("--json", "print the task and its runs as JSON")
    .action(async (dataset, options) => (await import("@/cli/run")).run(dataset, options));
}
