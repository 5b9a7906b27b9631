#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { isSluiceError } from "@/lib/model/errors";
import { setInstallRoot } from "@/lib/platform/install";
import { version } from "@/package.json";
import { EXIT } from "./exit";
import { printProblem } from "./terminal";

setInstallRoot(fileURLToPath(new URL("..", import.meta.url)));

const program = new Command("sluice")
  .description("A self-hosted dashboard for data quality.")
  .version(version)
  // Commander's own code for bad usage is 1, which here means that the data is bad.
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.couldNotTell));

// Each command is loaded when it runs, so that none pays for another's start-up.
program
  .command("serve")
  .description("run the dashboard, the API and the background jobs")
  .option("--demo", "load the sample data")
  .addOption(new Option("--port <number>", "the port, or 0 for any free one").env("PORT").default("3000"))
  .option("--host <address>", "the address to listen on, such as 0.0.0.0 for all", "127.0.0.1")
  .action(async (options) => (await import("./serve")).serve(options));

program
  .command("import")
  .description("send other tools' output to the server")
  .argument("<file...>", "run records, Lakeflow event logs, dbt artifacts, OpenLineage events, or folders of them")
  .option("--environment <name>", "where the results belong (default: the token's, or production)")
  .option("--json", "print the account as JSON")
  .action(async (paths, options) => (await import("./import")).importFiles(paths, options));

program
  .command("reset-password")
  .description("print a one-time link that sets a user's password")
  .argument("<email>")
  .action(async (email) => (await import("./reset-password")).resetPassword(email));

try {
  await program.parseAsync();
} catch (error) {
  if (isSluiceError(error)) printProblem(error.message);
  else console.error(error);
  process.exit(EXIT.couldNotTell);
}
