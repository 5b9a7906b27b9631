// Runs one case: the tools take turns, and every run's answer is verified.
import { join } from "node:path";
import { percentile } from "../measure";
import { bareEntrant } from "./bare";
import { SMALL } from "./cases";
import { countRows } from "./data";
import type { Counts, Entrant, Lap } from "./entrant";
import { clearOutputs, type Job } from "./job";
import { type Peer, peerEntrants } from "./peers";
import { sluiceCounts, sluiceEntrant } from "./sluice";

export interface Standing extends Entrant {
  laps: Lap[];
}

/** A peer that is this many times slower than the fastest peer is run only once. */
export const OUT_OF_REACH = 3;

export function medianOf({ laps }: Standing): number {
  return percentile(
    laps.map(({ seconds }) => seconds),
    0.5,
  );
}

export function fastestOf(standings: Standing[]): Standing | undefined {
  return standings.toSorted((a, b) => medianOf(a) - medianOf(b))[0];
}

function runOnce(job: Job, { tool, setUp, run }: Entrant): Lap {
  clearOutputs(job);
  const lap = run();
  console.error(`  ${tool}${setUp ? ` (${setUp})` : ""}: ${lap.seconds.toFixed(2)} s`);
  return lap;
}

function assertEqual(what: string, found: unknown, expected: unknown): void {
  if (Number(found) !== Number(expected)) throw new Error(`${what} is ${found}, where ${expected} was expected`);
}

export function verifyCounts({ checks }: Job, tool: string, { counts }: Lap, expected: Counts): void {
  for (const name of counts ? ["row_count", ...checks.map(({ name }) => name)] : [])
    assertEqual(`${tool}'s ${name}`, counts?.[name], expected[name]);
}

async function verifyOutputs({ out, rows }: Job, tool: string, quarantined: number): Promise<void> {
  for (const [name, expected] of Object.entries({ quarantined, accepted: rows - quarantined }))
    assertEqual(`${tool}'s count of ${name} rows`, await countRows(join(out, `${name}.parquet`)), expected);
}

/** Gives each tool's standing in its best set-up. */
export async function race(job: Job, peers: Peer[]): Promise<Standing[]> {
  // This also brings the file into the page cache, for all alike.
  const { counts, quarantined } = sluiceCounts(job);
  assertEqual("Sluice's row_count", counts.row_count, job.rows);

  async function takeTurns(standings: Standing[]): Promise<void> {
    for (const standing of standings) {
      const lap = runOnce(job, standing);
      standing.laps.push(lap);
      verifyCounts(job, standing.tool, lap, counts);
      if (job.work === "write" && Number.isFinite(lap.seconds)) await verifyOutputs(job, standing.tool, quarantined);
    }
  }

  const enter = (entrant: Entrant): Standing => ({ ...entrant, laps: [] });
  const ours = [sluiceEntrant(job), bareEntrant(job)].map(enter);
  const setUps = peers.map((peer) => peerEntrants(peer, job).map(enter));
  await takeTurns([...ours, ...setUps.flat()]);

  const best = setUps.flatMap((ofOnePeer) => fastestOf(ofOnePeer) ?? []);
  const reach = OUT_OF_REACH * Math.min(...best.map(medianOf));
  const contenders = [...ours, ...best.filter((standing) => medianOf(standing) < reach)];
  for (let turn = 1; turn < (job.rows > SMALL ? 3 : 7); turn++) await takeTurns(contenders);
  return [...ours, ...best];
}

/** One run of Sluice, whose outputs must add up to the input. */
export async function runAlone(job: Job): Promise<Standing> {
  const entrant = sluiceEntrant(job);
  const lap = runOnce(job, entrant);
  await verifyOutputs(job, entrant.tool, await countRows(join(job.out, "quarantined.parquet")));
  clearOutputs(job);
  return { ...entrant, laps: [lap] };
}
