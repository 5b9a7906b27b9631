// `sluice diff` against reladiff on PostgreSQL, as whole processes on the same server.
// `npm run bench -- diff 1M,few` runs the cases that hold all those words. BENCH_PEERS=none leaves only Sluice.
import { deepStrictEqual } from "node:assert";
import { formatCompact } from "@/lib/model/format";
import { startPostgres } from "@/scripts/postgres";
import type { Lap } from "../checks/entrant";
import { percentile, printTable } from "../measure";
import { describeSetUp, runReladiff, runSluice, SET_UPS, type SetUp, type Sides } from "./entrants";
import { type Differences, execute, expectedCounts, makeTable, tableName } from "./tables";

interface Case {
  rows: number;
  differences: Differences;
  /** Across two databases, no engine can join the tables. */
  where: "pushdown" | "streamed";
}

const TRIAL_ROWS = 1_000_000;
const CAP_SECONDS = 200;
/** A set-up is ended once it is this many times slower than the best so far. */
const OUT_OF_REACH = 1.5;
/** A tool that is this slow is run only once. */
const SLOW_SECONDS = 20;
const TURNS = 3;

const CASES: Case[] = [
  { rows: 1_000_000, differences: "few", where: "pushdown" },
  { rows: 1_000_000, differences: "many", where: "pushdown" },
  { rows: 1_000_000, differences: "few", where: "streamed" },
  { rows: 10_000_000, differences: "few", where: "pushdown" },
  { rows: 10_000_000, differences: "many", where: "pushdown" },
  { rows: 10_000_000, differences: "few", where: "streamed" },
];

function nameOf({ rows, differences, where }: Case): string {
  return `${formatCompact(rows)} ${differences} ${where}`;
}

async function sidesOf(url: string, { rows, differences, where }: Case): Promise<Sides> {
  const other = where === "streamed" ? url.replace(/\w+$/, "other") : url;
  await Promise.all([makeTable(url, rows), makeTable(other, rows, differences)]);
  return [
    { url, table: tableName(rows) },
    { url: other, table: tableName(rows, differences) },
  ];
}

function verified(tool: string, { rows, differences }: Case, lap: Lap): Lap {
  console.error(`  ${tool}: ${lap.counts ? `${lap.seconds.toFixed(2)} s` : "ended at its cap"}`);
  if (lap.counts) deepStrictEqual(lap.counts, expectedCounts(rows, differences), `${tool} found other differences`);
  return lap;
}

const bestSetUps = new Map<string, SetUp>();

/** All set-ups are tried on a million rows, and the quickest runs at every size. */
async function chooseSetUp(url: string, subject: Case): Promise<SetUp> {
  const trial = { ...subject, rows: TRIAL_ROWS };
  const chosen = bestSetUps.get(nameOf(trial));
  if (chosen) return chosen;
  const sides = await sidesOf(url, trial);
  let least = CAP_SECONDS;
  for (const setUp of SET_UPS.filter(({ algorithm }) => subject.where === "pushdown" || algorithm === "hashdiff")) {
    const { seconds } = verified(
      `trial of ${describeSetUp(setUp)}`,
      trial,
      runReladiff(sides, setUp, Math.ceil(least * OUT_OF_REACH)),
    );
    // The queries of a process that was ended run on.
    await execute(
      url,
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()",
    );
    if (seconds >= least) continue;
    least = seconds;
    bestSetUps.set(nameOf(trial), setUp);
  }
  return bestSetUps.get(nameOf(trial)) ?? (SET_UPS.at(-1) as SetUp);
}

function medianOf(laps: Lap[]): number {
  return percentile(
    laps.map(({ seconds }) => seconds),
    0.5,
  );
}

async function race(url: string, subject: Case): Promise<Record<string, string>> {
  console.error(nameOf(subject));
  const hasPeer = process.env.BENCH_PEERS !== "none";
  const setUp = hasPeer ? await chooseSetUp(url, subject) : undefined;
  const sides = await sidesOf(url, subject);
  const [ours, theirs]: [Lap[], Lap[]] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    if (turn === 0 || medianOf(ours) < SLOW_SECONDS) ours.push(verified("Sluice", subject, runSluice(sides)));
    if (setUp && (turn === 0 || medianOf(theirs) < SLOW_SECONDS))
      theirs.push(verified("reladiff", subject, runReladiff(sides, setUp, CAP_SECONDS)));
  }
  return {
    Case: nameOf(subject),
    Sluice: `${medianOf(ours).toFixed(2)} s`,
    "Sluice's peak, MiB": Math.max(...ours.map(({ peakMib = 0 }) => peakMib)).toFixed(0),
    ...(setUp && {
      reladiff: `${medianOf(theirs).toFixed(2)} s`,
      "Its best set-up": describeSetUp(setUp),
      "reladiff / Sluice": `${(medianOf(theirs) / medianOf(ours)).toFixed(2)}x`,
    }),
  };
}

export async function benchDiff(words = ""): Promise<void> {
  const wanted = words.split(/[ ,]+/).filter(Boolean);
  const chosen = CASES.filter((subject) => wanted.every((word) => nameOf(subject).split(" ").includes(word)));
  if (chosen.length === 0) throw new Error(`Choose words of: ${CASES.map(nameOf).join("; ")}`);
  const { url, stop } = await startPostgres();
  try {
    const [server] = await execute(url, "CREATE DATABASE other", "SHOW server_version");
    const rows: Record<string, string>[] = [];
    for (const subject of chosen) rows.push(await race(url, subject));
    printTable(`A diff of 8 columns on PostgreSQL ${server?.server_version}: median, whole process`, rows);
  } finally {
    stop();
  }
}
