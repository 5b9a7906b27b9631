import { hash } from "node:crypto";
import { known } from "@/lib/model/collections";
import { columnsOf, WELL_FORMED } from "@/lib/model/contract/rules";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import type { CheckResult, Run } from "@/lib/model/report";
import { readParquet } from "./duckdb/dialect";
import { evaluate, type Subject } from "./duckdb/evaluate";
import { firstOrigins, holdRows, writeAccepted, writeForServer, writeQuarantined } from "./duckdb/outputs";
import { QueryError, type Session, type SessionOptions, withSession } from "./duckdb/session";
import { type Profiled, profileChecked } from "./profile/with-check";
import { newStamp } from "./stamp";
import { resultOf, stopsLoad } from "./verdicts";

/** Where a load's outputs are written, if it is not stopped. */
export interface Drafts {
  accepted?: string;
  quarantined?: string;
  /** JSON lines of the rows to report: the quarantined ones, or a stopped load's sample. Written even when stopped. */
  rows?: string;
}

export interface Checked extends Profiled {
  run: Run;
  files: string[];
  /** How the files were read, where that was not the usual way. */
  notes: string[];
  /** Where each check was first broken. */
  origins: Map<string, string>;
  /** It hit a limit of time, memory or disk, and so says nothing about the data. */
  interrupted?: boolean;
}

type Settings = Pick<SessionOptions, "limits" | "onProgress">;

function newRun({ contract, version, mode, delivery, source, files }: Subject, checks: CheckResult[]): Run {
  // A DuckDB file changes with any of its tables, so it says nothing of this one.
  const dataVersion = source.table
    ? undefined
    : hash("sha1", files.map(({ stamp }) => stamp).join("\n"), "hex").slice(0, 16);
  return { dataset: contract.dataset, ...newStamp(), mode, delivery, contract: version, dataVersion, checks };
}

/** A failed transfer often leaves an empty file. Only a stated minimum of 0 lets one take the place of published rows. */
async function refuseErasing(session: Session, { contract, replaces, files }: Subject): Promise<void> {
  if (contract.rowCount?.min === 0 || !replaces) return;
  const { rows } = await session.row<{ rows: number }>(`SELECT count(*) AS "rows" FROM ${readParquet([replaces])}`);
  if (rows === 0) return;
  throw new SluiceError(
    "invalid",
    `${files[0]?.name} has no rows, and would replace the ${counted(rows, "row")} published from it. If that is meant, set rowCount: { min: 0 }.`,
  );
}

async function checkIn(session: Session, subject: Subject, drafts: Drafts): Promise<Omit<Checked, "files">> {
  const { contract, rules, mode } = subject;
  const onlyCounts = !contract.profile && !Object.values(drafts).some(Boolean);
  const { workspace, ledger } = await evaluate(session, { ...subject, onlyCounts });
  const checks = rules.map((rule) => resultOf(rule, known(workspace.findings, rule)));
  const described = { notes: workspace.table.notes, origins: await firstOrigins(workspace) };
  const finish = async (run: Run): Promise<Omit<Checked, "files">> => ({
    ...described,
    run,
    ...(await profileChecked(session, workspace.table, subject, run)),
  });
  if (mode === "audit") return finish({ ...newRun(subject, checks), total: ledger.received });

  const stoppedBy = rules.filter((rule, index) => stopsLoad(rule, checks[index] as CheckResult));
  const stopped = stoppedBy.length > 0;
  if (!stopped && ledger.received === 0) await refuseErasing(session, subject);
  const { accepted, quarantined } = stopped ? ({} as Drafts) : drafts;
  const written = accepted ? await writeAccepted(workspace, columnsOf(contract), accepted) : ledger.accepted;
  if (written !== ledger.accepted)
    throw new SluiceError("unavailable", "The source changed while it was being checked. Run the check again.");
  if (quarantined || drafts.rows) {
    session.announce("Collecting the quarantined rows");
    const held = await holdRows(workspace, stopped ? stoppedBy : undefined);
    if (quarantined) await writeQuarantined(workspace, held, quarantined);
    if (drafts.rows) await writeForServer(workspace, held, contract.quarantine.keep, drafts.rows);
  }
  return finish({ ...newRun(subject, checks), rows: ledger, stopped });
}

/** Judges one delivery or table. A source that cannot be read gives a run too, so that the dashboard shows it. */
export async function checkDelivery(
  subject: Subject,
  drafts: Drafts,
  { limits, onProgress }: Settings,
): Promise<Checked> {
  const { contract, files, published, otherFiles, rules, mode } = subject;
  const names = files.map(({ name }) => name);
  const readable = [files, ...otherFiles.values()].flat().map(({ path }) => path);
  const options = {
    limits,
    onProgress,
    files: [...readable, ...published, subject.replaces ?? []].flat(),
    outputFiles: Object.values(drafts).filter(Boolean),
    timezone: contract.timezone,
    manyRules: rules.length > 60,
  };
  try {
    return { ...(await withSession(options, (session) => checkIn(session, subject, drafts))), files: names };
  } catch (error) {
    if (!isSluiceError(error) && !(error instanceof QueryError)) throw error;
    const interrupted = isSluiceError(error) && error.code !== "invalid";
    const failed = interrupted ? rules : rules.filter(({ name }) => name === WELL_FORMED);
    const run = newRun(
      subject,
      failed.map((rule) => resultOf(rule, { status: "error", message: error.message })),
    );
    return {
      run: mode === "load" ? { ...run, stopped: true } : run,
      files: names,
      notes: [],
      origins: new Map(),
      interrupted,
    };
  }
}
