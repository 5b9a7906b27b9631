import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { newTemporaryFolder } from "@/lib/engine/files/temporary";
import { outcomeOf } from "@/lib/engine/verdicts";
import { checkFile, outboxOf } from "@/lib/jobs/check/check-file";
import { linesOf, Outbox, toRecord } from "@/lib/jobs/check/outbox";
import { isTable } from "@/lib/model/contract/source";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { Environment, Label } from "@/lib/model/fields";
import type { SentProfile } from "@/lib/model/profile/schema";
import type { Run } from "@/lib/model/report";
import { readContractFile } from "@/lib/platform/contract-file";
import { describeBacklog, describeRun } from "./check/describe";
import { endWith, tidyUpOnSignals } from "./check/ending";
import { toJunit } from "./check/junit";
import { type LimitOptions, limitsOf } from "./check/limits";
import { askServerForMark } from "./check/marks";
import { startProgress } from "./check/progress";
import { report } from "./check/report";
import { findConnection } from "./client/connections";
import { EXIT } from "./exit";
import { describeProfile } from "./profile/describe";
import { collectAfterCheck } from "./quarantine/collect";
import { pullAfterCheck } from "./quarantine/pull";
import { printProblem, printProgress } from "./terminal";

interface CheckOptions extends LimitOptions {
  input?: string;
  delivery?: string;
  partition?: string;
  allRows?: boolean;
  restart?: boolean;
  resume?: boolean;
  out?: string;
  table?: string;
  dryRun?: boolean;
  report: boolean;
  environment?: string;
  json?: boolean;
  junit?: string;
  profile?: boolean;
  segment?: string;
}

const ROWS_PRINTED = 1000;

/** The first quarantined rows, without their values. */
async function withReasons(run: Run, rowsFile: string | undefined): Promise<object> {
  const quarantine: object[] = [];
  for await (const line of linesOf(rowsFile))
    if (quarantine.push({ ...JSON.parse(line), values: undefined, inTarget: undefined }) === ROWS_PRINTED) break;
  return { ...toRecord(run), quarantine: run.rows && quarantine };
}

/** Runs that are not reported still pass through one when JSON is wanted, to give their reasons. */
function passingOutbox(): Outbox {
  return new Outbox(newTemporaryFolder().path);
}

export async function check(path: string, options: CheckOptions): Promise<void> {
  const { dryRun, json, junit } = options;
  const file = readContractFile(path, options.table, options.input);
  const { contract, unenforced } = file;
  if (options.profile || options.segment) contract.profile = { segment: options.segment ?? contract.profile?.segment };
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const [input, out] = (["input", "out"] as const).map((name) => {
    const given = parseOrExplain(Label.optional(), options[name], `--${name}`);
    return given && resolve(given);
  });
  const startAt = options.restart ? "first" : options.resume ? "mark" : undefined;
  if (startAt && (!contract.source?.incremental || input || options.partition !== undefined))
    throw new SluiceError("invalid", "--restart and --resume are for the new rows of a table with source.incremental.");
  const limits = limitsOf(options);
  for (const promise of unenforced) printProgress(`Not enforced: ${promise}`);
  const signal = tidyUpOnSignals(isTable(contract.source) && !input);

  const outbox = options.report && !dryRun ? outboxOf(path, contract.dataset, environment) : undefined;
  const progress = startProgress();
  const runs: Run[] = [];
  const records: object[] = [];
  const profiles: SentProfile[] = [];
  await checkFile({
    path,
    file,
    environment,
    outbox: outbox ?? (json ? passingOutbox() : undefined),
    input,
    out,
    delivery: parseOrExplain(Label.max(150).optional(), options.delivery, "--delivery"),
    partition: parseOrExplain(Label.max(150).optional(), options.partition, "--partition"),
    allRows: options.allRows,
    startAt,
    findConnection,
    // Unreported or not, it must not take the rows that another machine has.
    askMark: options.report || process.env.SLUICE_URL ? askServerForMark(contract, environment) : undefined,
    signal,
    dryRun,
    limits,
    onProgress: progress.show,
    async onChecked(checked): Promise<void> {
      const { run, rowsFile, profile, profileProblem } = checked;
      progress.clear();
      runs.push(run);
      if (json) records.push(await withReasons(run, run.rows && rowsFile));
      else console.log(describeRun(checked, contract.runbook));
      if (json && profile) profiles.push(profile);
      else if (profile && (options.profile || options.segment)) console.log(`${describeProfile(profile)}\n`);
      if (profileProblem) printProblem(profileProblem);
    },
  })
    .finally(progress.clear)
    .catch(async (error: unknown) => {
      // What is kept may be what fills the disk, and then no check would ever get as far as sending it.
      if (outbox?.waiting().length && !signal.aborted) await report(outbox, contract.dataset, environment, progress);
      throw error;
    });

  const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  if (json)
    console.log(JSON.stringify({ runs: records, profiles: ifAny(profiles), unenforced: ifAny(unenforced) }, null, 2));
  else if (runs.length > 1) console.log(describeBacklog(runs));
  const server = outbox && (await report(outbox, contract.dataset, environment, progress));
  // After the report, so that the contract's masks are in place when the rows arrive.
  const isCollected = !server || (await collectAfterCheck(server, { contract, environment, limits }));
  if (server) await pullAfterCheck(server, { path, contract, environment, limits, out });
  if (dryRun) printProgress("A dry run: nothing was published or reported.");
  if (junit) {
    mkdirSync(dirname(junit), { recursive: true });
    writeFileSync(junit, toJunit(runs));
  }
  const outcome = outcomeOf(runs.flatMap(({ checks }) => checks));
  endWith(EXIT[outcome === "ok" && !isCollected ? "couldNotTell" : outcome]);
}
