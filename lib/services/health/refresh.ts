import { groupBy, known } from "@/lib/model/collections";
import type { CheckState, Policy } from "@/lib/model/health/checks";
import { type Episode, missedRun } from "@/lib/model/health/episodes";
import { explain } from "@/lib/model/health/explain";
import { faultsOf, parseFaults } from "@/lib/model/health/faults";
import type { Watch } from "@/lib/model/health/judge";
import { emptyMemory, latestRate, usualRate } from "@/lib/model/health/memory";
import { type History, type Replayed, replay } from "@/lib/model/health/replay";
import { DAY, dayOf } from "@/lib/model/time";
import type { Kind } from "@/lib/model/vocabulary";
import { updateRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { type FaultChange, noteFaults } from "@/lib/services/incidents/note-faults";
import { recountThinnedDays } from "@/lib/services/retention/recount";
import { type Changes, loadChecks } from "./changes";
import { readEpisodes } from "./episodes";
import { type Owed, owedAfter } from "./owed";
import { rewind } from "./rewind";
import { type DayChange, parseDay, readDays, writeDays } from "./rollups";

interface Subject extends Policy, Owed {
  id: number;
  environment: string;
  owner: string | null;
  filedUnder: string;
  health: string;
  runSlotAt: number | null;
  heardAt: number | null;
  monitorRestUntil: number | null;
  watched: string;
  thinnedBefore: number;
  memory: string | null;
  faults: string | null;
}

interface Start {
  dataset: Subject;
  history: History;
  rewound: boolean;
  /** The earliest event time from which the monitors would see something else. */
  changedFrom: number | undefined;
  /** Stored days from this one on are replaced. */
  day: number;
}

const LATEST_RESULT = { at: "float", status: "text", passed: "float", failed: "float", message: "text" } as const;
const DERIVED = {
  health: "text",
  healthSince: "float",
  because: "text",
  liveChecks: "int",
  warnings: "int",
  kinds: "text",
  faults: "text",
  dropRate: "float",
  usualRate: "float",
  lastRunAt: "float",
  heardAt: "float",
  recheckAt: "float",
  monitorAt: "float",
  monitorFrom: "float",
  filedUnder: "text",
  memory: "text",
  revision: "float",
} as const;

type Derived = Pick<Subject, "id" | "faults" | "lastRunAt" | "heardAt"> &
  Record<keyof typeof DERIVED, string | number | null>;

/** Nearly every run is its dataset's newest, and then nothing stored needs reading. */
async function startOf(changes: Changes, dataset: Subject): Promise<Start> {
  const { from, rewritten, added } = known(changes.marks, dataset.id);
  const checks = known(changes.checks, dataset.id);
  const time = dataset.lastRunAt ?? 0;
  const refiled = dataset.lastRunAt !== null && dataset.filedUnder !== (dataset.owner ?? "");
  // Another owner may have another calendar.
  const changedFrom = refiled ? 0 : rewritten || added.length > 0 ? from : undefined;
  const thinnedUntil = dataset.thinnedBefore * DAY;
  if (rewritten || refiled || from <= time || time < thinnedUntil) {
    const earliest = refiled ? 0 : Math.min(from, time);
    if (earliest < thinnedUntil) await recountThinnedDays(changes.tx, dataset, checks, dayOf(earliest));
    const history = await rewind(changes.tx, dataset, checks, earliest);
    return { dataset, history, rewound: true, changedFrom, day: dayOf(history.time + 1) };
  }
  const memory = dataset.memory ? JSON.parse(dataset.memory) : emptyMemory();
  return { dataset, history: { time, checks, memory, runs: added }, rewound: false, changedFrom, day: dayOf(time) };
}

function watchOf({ dataset, history, rewound }: Start, stored: Episode[] = []): Watch {
  const { runSlotAt, runDueAt, lastRunAt, watched } = dataset;
  const runTimes = runDueAt === null ? [] : [rewound ? 0 : (lastRunAt ?? 0), ...history.runs.map(({ at }) => at)];
  return {
    episodes: [...stored, ...missedRun(runSlotAt, runDueAt, runTimes)],
    kinds: watched.split(" ").filter(Boolean) as Kind[],
  };
}

function derive(
  { dataset, history, rewound, changedFrom }: Start,
  { verdict, since }: Replayed,
  { revision, now }: Transaction,
): Derived {
  const lastRunAt = history.runs.at(-1)?.at ?? (rewound ? null : dataset.lastRunAt);
  const faults = faultsOf(verdict, history.checks, history.memory);
  return {
    id: dataset.id,
    health: verdict.standing,
    healthSince: since,
    because: explain(verdict, history.checks, history.memory, dataset),
    liveChecks: verdict.live,
    warnings: verdict.warning.length,
    kinds: JSON.stringify(verdict.kinds),
    faults: faults.length > 0 ? JSON.stringify(faults) : null,
    dropRate: latestRate(history.memory),
    usualRate: usualRate(history.memory),
    lastRunAt,
    heardAt: lastRunAt === dataset.lastRunAt ? dataset.heardAt : now,
    ...owedAfter(dataset, changedFrom, lastRunAt, now),
    recheckAt: Number.isFinite(verdict.until) ? verdict.until : null,
    filedUnder: dataset.owner ?? "",
    memory: lastRunAt === null ? null : JSON.stringify(history.memory),
    revision,
  };
}

/** Brings the marked datasets' checks, health and rollups up to date. */
async function refresh(changes: Changes): Promise<void> {
  const { tx, marks } = changes;
  if (marks.size === 0) return;
  const datasets = await tx.query<Subject>(sql`
    SELECT id, environment, owner, "filedUnder", "dropLimit", "intervalHours", "learnedHours", "omittedAt", "retiredAt",
      "lastRunAt", "heardAt", "runSlotAt", "runDueAt",
      "monitorAt", "monitorFrom", "monitorRestUntil", watched, health, memory, faults, "thinnedBefore",
      EXISTS (SELECT 1 FROM "Stream" s WHERE s."datasetId" = "Dataset".id) AS "isStream"
    FROM "Dataset" WHERE id IN ${idList(marks.keys())}`);
  await loadChecks(changes, marks.keys());
  const starts: Start[] = [];
  for (const dataset of datasets) starts.push(await startOf(changes, dataset));
  const storedDays = await readDays(
    tx,
    starts.map(({ dataset, day }) => ({ datasetId: dataset.id, day })),
  );
  const daysOf = groupBy(storedDays, ({ datasetId }) => datasetId);
  const episodesOf = await readEpisodes(
    tx,
    starts.map(({ dataset, history }) => ({ id: dataset.id, time: history.time })),
  );

  const checks: CheckState[] = [];
  const dayChanges: DayChange[] = [];
  const faultChanges: FaultChange[] = [];
  const derived = starts.map((start) => {
    const { dataset, history, rewound } = start;
    const days = daysOf.get(dataset.id) ?? [];
    const open = rewound ? undefined : days.find(({ day }) => day === start.day);
    const replayed = replay(
      { ...history, openDay: open && parseDay(open) },
      dataset,
      watchOf(start, episodesOf.get(dataset.id)),
      tx.now,
    );
    if ((dataset.health === "retired") !== (replayed.verdict.standing === "retired")) tx.bump("layout");
    for (const check of rewound ? history.checks.values() : replayed.changedChecks) checks.push(check);
    dayChanges.push({
      datasetId: dataset.id,
      environment: dataset.environment,
      before: { owner: dataset.filedUnder, days },
      after: { owner: dataset.owner ?? "", days: replayed.days },
    });
    const row = derive(start, replayed, tx);
    // Unchanged faults too: a live run that repeats an imported failure is news.
    if (row.faults !== null || dataset.faults !== null) {
      faultChanges.push({
        datasetId: dataset.id,
        faults: parseFaults(row.faults),
        policy: dataset,
        memory: history.memory,
        since: replayed.since,
        lastRunAt: row.lastRunAt,
        heardAt: row.heardAt,
      });
    }
    return row;
  });
  await updateRows(tx, "Check", LATEST_RESULT, checks);
  await updateRows(tx, "Dataset", DERIVED, derived);
  await writeDays(tx, dayChanges);
  if (faultChanges.length > 0) await noteFaults(changes, faultChanges);
}

/** A transaction that ends by judging again each dataset that `work` marks. */
export function changeDatasets<Result>(work: (changes: Changes) => Promise<Result>): Promise<Result> {
  return transact(async (tx) => {
    const changes: Changes = { tx, marks: new Map(), checks: new Map() };
    const result = await work(changes);
    await refresh(changes);
    return result;
  });
}
