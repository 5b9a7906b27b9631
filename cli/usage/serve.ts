import { type Command, Option } from "commander";

export function declareServe(program: Command): void {
  program
    .command("serve")
    .description("run the dashboard, the API and the background jobs")
    .option("--demo", "load the sample data")
    .addOption(new Option("--port <number>", "the port, or 0 for any free one").env("PORT").default("3000"))
    .option("--host <address>", "the address to listen on, such as 0.0.0.0 for all", "127.0.0.1")
    .option(
      "--allow-folder <folder>",
      "let the server run the contracts in this folder, and read and write their files there; repeatable",
      (folder: string, earlier: string[] = []) => [...earlier, folder],
    )
    .action(async (options) => (await import("@/cli/serve")).serve(options));
}
