import type { Command } from "commander";

export function declareResetPassword(program: Command): void {
  program
    .command("reset-password")
    .description("print a one-time link that sets a user's password")
    .argument("<email>")
    .action(async (email) => (await import("@/cli/reset-password")).resetPassword(email));
}
