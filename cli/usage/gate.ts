import type { Command } from "commander";

export function declareGate(program: Command): void {
  program
    .command("gate")
    .description("ask whether a dataset may be read: exit 0 if open, 1 if closed, 2 if Sluice cannot tell")
    .argument("<dataset>")
    .option("--inputs", "ask only about what is upstream, before a build")
    .option("--since <time>", "need a result this new: today, a UTC day, an age like 6h, or a time with its offset")
    .option("--wait [duration]", "ask until the gate opens, or with --since until that result is in (default: 1h)")
    .option("--environment <name>", "where the dataset is (default: the token's, or production)")
    .option("--json", "print the answer as JSON")
    .action(async (dataset, options) => (await import("@/cli/gate")).gate(dataset, options));
}
