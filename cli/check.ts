import { hash } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { checkContract } from "@/lib/engine/check-contract";
import { outcomeOf } from "@/lib/engine/verdicts";
import { isSluiceError, parseOrExplain } from "@/lib/model/errors";
import { Environment, Label } from "@/lib/model/fields";
import { counted } from "@/lib/model/format";
import { datasetLink } from "@/lib/model/links";
import type { Run } from "@/lib/model/report";
import { contractVersion } from "@/lib/platform/contract-version";
import { readSettings } from "@/lib/platform/settings";
import { describeBacklog, describeRun } from "./check/describe";
import { endWith, tidyUpOnSignals } from "./check/ending";
import { toJunit } from "./check/junit";
import { type LimitOptions, limitsOf } from "./check/limits";
import { linesOf, Outbox, toRecord } from "./check/outbox";
import { type Progress, startProgress } from "./check/progress";
import { connect } from "./client/connect";
import { readContractFile } from "./contract-file";
import { EXIT } from "./exit";
import { printProblem, printProgress } from "./terminal";

interface CheckOptions extends LimitOptions {
  input?: string;
  delivery?: string;
  out?: string;
  table?: string;
  dryRun?: boolean;
  report: boolean;
  environment?: string;
  json?: boolean;
  junit?: string;
}

const ROWS_PRINTED = 1000;

/** The first quarantined rows, without their values. */
async function withReasons(run: Run, rowsFile: string | undefined): Promise<object> {
  const quarantine: object[] = [];
  for await (const line of linesOf(rowsFile))
    if (quarantine.push({ ...JSON.parse(line), values: undefined }) === ROWS_PRINTED) break;
  return { ...toRecord(run), quarantine: run.rows && quarantine };
}

/** The exit code speaks of the data alone, so a server that is down is only mentioned. */
async function report(
  outbox: Outbox,
  dataset: string,
  environment: string | undefined,
  progress: Progress,
): Promise<void> {
  try {
    const server = await connect();
    const refusals = await outbox.send(server, (doing) => progress.show(doing, undefined)).finally(progress.clear);
    for (const refusal of refusals) printProblem(refusal);
    if (refusals.length === 0) printProgress(`Reported: ${server.url}${datasetLink(dataset, { environment })}`);
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    printProgress(`Not reported. ${error.message}`);
    printProgress(
      `${counted(outbox.waiting().length, "run is", "runs are")} kept in ${outbox.folder}, for the next check of this contract to send.`,
    );
  }
}

export async function check(path: string, options: CheckOptions): Promise<void> {
  const { dryRun, json, junit } = options;
  const { contract, text, unenforced, table } = readContractFile(path, options.table, options.input);
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const [input, out] = (["input", "out"] as const).map((name) => {
    const given = parseOrExplain(Label.optional(), options[name], `--${name}`);
    return given && resolve(given);
  });
  const limits = limitsOf(options);
  for (const promise of unenforced) printProgress(`Not enforced: ${promise}`);
  tidyUpOnSignals();

  const home = join(
    readSettings().dataDir,
    "checks",
    hash("sha256", `${resolve(path)}\n${contract.dataset}\n${environment}`, "hex").slice(0, 16),
  );
  const reports = options.report && !dryRun;
  // Runs that are not reported still pass through one when JSON is wanted, to give their reasons.
  const outbox = new Outbox(
    reports ? join(home, "outbox") : json ? realpathSync(mkdtempSync(join(tmpdir(), "sluice-"))) : "",
  );
  if (!reports && json) process.once("exit", () => rmSync(outbox.folder, { recursive: true, force: true }));
  const progress = startProgress();
  const runs: Run[] = [];
  const records: object[] = [];
  await checkContract({
    contract,
    version: contractVersion(text),
    base: dirname(resolve(path)),
    input,
    out,
    delivery: parseOrExplain(Label.max(150).optional(), options.delivery, "--delivery"),
    dryRun,
    limits,
    memoryFile: join(home, `deliveries-${hash("sha256", out ?? "", "hex").slice(0, 8)}.json`),
    newRowsFile: reports || json ? () => outbox.newRowsFile() : undefined,
    onProgress: progress.show,
    async onChecked(checked): Promise<void> {
      const { run, rowsFile } = checked;
      progress.clear();
      runs.push(run);
      if (json) records.push(await withReasons(run, run.rows && rowsFile));
      else console.log(describeRun(checked, contract.runbook));
      if (reports) outbox.keep({ run, contract: { text, table, file: resolve(path) }, environment }, rowsFile);
    },
  }).finally(progress.clear);

  if (json)
    console.log(JSON.stringify({ runs: records, unenforced: unenforced.length > 0 ? unenforced : undefined }, null, 2));
  else if (runs.length > 1) console.log(describeBacklog(runs));
  if (reports) await report(outbox, contract.dataset, environment, progress);
  else if (dryRun) printProgress("A dry run: nothing was published or reported.");
  if (junit) {
    mkdirSync(dirname(junit), { recursive: true });
    writeFileSync(junit, toJunit(runs));
  }
  endWith(EXIT[outcomeOf(runs.flatMap(({ checks }) => checks))]);
}
