import type { Command } from "commander";

export function declareResend(program: Command): void {
  program
    .command("resend")
    .description("send a contract's kept reports again, those that the server refused too")
    .argument("<outbox>", "the folder that sluice check named")
    .action(async (folder) => (await import("@/cli/resend")).resend(folder));
}
