// `sluice check` against other tools, as whole processes on the same files and checks.
// `npm run bench -- checks 10M,csv` runs the cases that hold all those words.
// BENCH_PEERS=none leaves only Sluice and bare DuckDB. BENCH_SCALE=0.1 takes a tenth of the rows, down to 10,000.
import { version as duckdbVersion } from "@duckdb/node-api";
import { formatCount } from "@/lib/model/format";
import { version } from "@/package.json";
import { pythonWith } from "@/scripts/python";
import { printTable } from "../measure";
import { type Case, COMPARED, choose, nameOf, SLUICE_ALONE } from "./cases";
import { outputOf } from "./entrant";
import { type Job, jobOf } from "./job";
import { CAP_SECONDS, PEERS, type Peer } from "./peers";
import { fastestOf, medianOf, OUT_OF_REACH, race, runAlone, type Standing } from "./race";

type Row = Record<string, string>;

function timeOf(standing: Standing): string {
  const seconds = medianOf(standing);
  const time = Number.isFinite(seconds) ? seconds.toFixed(2) : `over ${CAP_SECONDS}`;
  return standing.setUp ? `${time}${standing.laps.length === 1 ? "†" : ""} (${standing.setUp})` : time;
}

function ratioOf(peer: Standing, sluice: Standing): string {
  const ratio = Math.min(medianOf(peer), CAP_SECONDS) / medianOf(sluice);
  return `${Number.isFinite(medianOf(peer)) ? "" : "over "}${ratio.toFixed(2)}x`;
}

function rowOf(standings: Standing[], peers: Peer[]): Row {
  const [sluice] = standings as [Standing];
  const fastest = fastestOf(standings.filter(({ tool }) => peers.some((peer) => peer.tool === tool)));
  return {
    ...Object.fromEntries(standings.map((standing) => [standing.tool, timeOf(standing)])),
    "Sluice's peak, MiB": formatCount(Math.round(Math.max(...sluice.laps.map(({ peakMib = 0 }) => peakMib)))),
    ...(fastest && { "Fastest peer / Sluice": ratioOf(fastest, sluice) }),
  };
}

async function report(title: string, cases: Case[], measure: (job: Job) => Promise<Row>): Promise<void> {
  const rows: Row[] = [];
  for (const subject of cases) {
    console.error(nameOf(subject));
    rows.push({ "Rows, width, format, key, work": nameOf(subject), ...(await measure(await jobOf(subject))) });
  }
  if (rows.length > 0) printTable(title, rows);
}

export async function benchChecks(words = ""): Promise<void> {
  const scale = Number(process.env.BENCH_SCALE ?? 1);
  if (!(scale > 0)) throw new Error("BENCH_SCALE takes a number above 0, such as 0.1");
  const [compared, alone] = [choose(COMPARED, words, scale), choose(SLUICE_ALONE, words, scale)];
  if (compared.length + alone.length === 0)
    throw new Error(`Choose words from one of:\n${[...COMPARED, ...SLUICE_ALONE].map(nameOf).join("\n")}`);
  const peers = process.env.BENCH_PEERS === "none" || compared.length === 0 ? [] : PEERS;

  console.log(`\n- Sluice ${version}: DuckDB ${duckdbVersion()}`);
  for (const peer of peers)
    console.log(
      `- ${peer.tool}: ${peer.packages.join(", ")}, ${outputOf([pythonWith(peer.packages), "--version"]).trim()}`,
    );
  await report("Checks: median seconds, whole process", compared, async (job) => rowOf(await race(job, peers), peers));
  if (peers.length > 0)
    console.log(
      `\n† Run once, being over ${OUT_OF_REACH} times slower than the fastest peer.`,
      `A peer is ended after ${CAP_SECONDS} s, and its counts are then not verified.`,
    );
  await report("Checks on a large file: seconds, one run", alone, async (job) => rowOf([await runAlone(job)], []));
}
