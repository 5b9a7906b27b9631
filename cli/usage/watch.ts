import type { Command } from "commander";
import { memoryOption, timeoutOption } from "./limits";

export function declareWatch(program: Command): void {
  program
    .command("watch")
    .description("check the messages of Kafka topics as they arrive, and report each window to the server")
    .argument("<contracts...>", "contracts whose source is a topic")
    .option("--drain", "stop once all that the topics hold is checked, and exit by the checks' results")
    .option("--name <name>", "what the dashboard calls this watcher (default: its host and process id)")
    .option("--environment <name>", "where the results belong (default: the token's, or production)")
    .option("--json", "print each window as a line of JSON")
    .addOption(timeoutOption("window"))
    .addOption(memoryOption())
    .action(async (paths, options) => (await import("@/cli/watch")).watch(paths, options));
}
