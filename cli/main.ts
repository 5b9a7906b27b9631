import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { isSluiceError } from "@/lib/model/errors";
import { setInstallRoot } from "@/lib/platform/install";
import { version } from "@/package.json";
import { EXIT } from "./exit";
import { printProblem } from "./terminal";
import { declareBackup } from "./usage/backup";
import { declareCheck } from "./usage/check";
import { declareContract } from "./usage/contract";
import { declareDiff } from "./usage/diff";
import { declareGate } from "./usage/gate";
import { declareImport } from "./usage/import";
import { declareInit } from "./usage/init";
import { declareProfile } from "./usage/profile";
import { declareQuarantine } from "./usage/quarantine";
import { declareResend } from "./usage/resend";
import { declareResetPassword } from "./usage/reset-password";
import { declareRun } from "./usage/run";
import { declareServe } from "./usage/serve";
import { declareSql } from "./usage/sql";
import { declareWatch } from "./usage/watch";
import { declareWorker } from "./usage/worker";

setInstallRoot(fileURLToPath(new URL("..", import.meta.url)));

const program = new Command("sluice")
  .description("A self-hosted dashboard for data quality.")
  .version(version)
  // Commander's own code for bad usage is 1, which here means that the data is bad.
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.couldNotTell));

// Each command is loaded when it runs, so that none pays for another's start-up.
declareServe(program);
declareImport(program);
declareCheck(program);
declareResend(program);
declareInit(program);
declareProfile(program);
declareRun(program);
declareDiff(program);
declareWatch(program);
declareWorker(program);
declareSql(program);
declareGate(program);
declareQuarantine(program);
declareContract(program);
declareResetPassword(program);
declareBackup(program);

program.parseAsync().catch((error: unknown) => {
  // A refusal by the operating system names its file and cause, and is no bug of ours.
  if (isSluiceError(error) || (error instanceof Error && "syscall" in error)) printProblem(error.message);
  else console.error(error);
  process.exit(EXIT.couldNotTell);
});
