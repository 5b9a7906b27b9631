// `npm run bench -- profiles parquet` runs the cases whose names hold those words.
import { deepStrictEqual } from "node:assert";
import { stringify } from "yaml";
import { type Case, choose, nameOf, SMALL } from "./checks/cases";
import { dataFile } from "./checks/data";
import { writeWorkFile } from "./checks/job";
import { CAP_SECONDS } from "./checks/peers";
import { fastestOf, medianOf, OUT_OF_REACH, type Standing } from "./checks/race";
import { tableOf } from "./checks/tables";
import { printTable } from "./measure";
import { sluiceEntrant, summarizeEntrant, ydataEntrant } from "./profiles/entrants";

const SIZES = [
  [SMALL, "narrow"],
  [1_000_000, "narrow"],
  [10_000_000, "narrow"],
  [500_000, "200 columns"],
] as const;
const CASES = SIZES.flatMap(([rows, width]) =>
  (["parquet", "csv"] as const).map((format): Case => ({ rows, width, format, key: "integer", work: "count" })),
);
const TURNS = 3;

async function race(subject: Case): Promise<Record<string, string>> {
  const file = await dataFile(subject);
  const columns = Object.fromEntries(tableOf(subject).map(({ name, type }) => [name, type]));
  const contract = writeWorkFile("profiled.yml", stringify({ dataset: "bench", source: { path: file }, columns }));
  const entrants = [
    sluiceEntrant("Sluice, file", [file]),
    sluiceEntrant("Sluice, contract", [contract]),
    summarizeEntrant(file),
    ydataEntrant(file),
  ];
  const standings = entrants.map((entrant): Standing => ({ ...entrant, laps: [] }));
  const [ours, peers] = [standings.slice(0, 2), standings.slice(2)];
  const best = (): number => medianOf(fastestOf(peers) as Standing);
  for (let turn = 0; turn < TURNS; turn++) {
    for (const standing of standings) {
      if (turn > 0 && peers.includes(standing) && medianOf(standing) > OUT_OF_REACH * best()) continue;
      const lap = standing.run();
      standing.laps.push(lap);
      if (lap.counts) deepStrictEqual(lap.counts, ours[0]?.laps[0]?.counts, `${standing.tool} counts other nulls`);
    }
  }
  const timeOf = (standing: Standing): string =>
    Number.isFinite(medianOf(standing)) ? `${medianOf(standing).toFixed(2)} s` : `over ${CAP_SECONDS} s`;
  return {
    Case: nameOf(subject).replace(" integer count", ""),
    ...Object.fromEntries(standings.map((standing) => [standing.tool, timeOf(standing)])),
    "Best peer / Sluice": ours.map((standing) => `${(best() / medianOf(standing)).toFixed(1)}x`).join(", "),
  };
}

export async function benchProfiles(only = ""): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const subject of choose(CASES, only, 1)) rows.push(await race(subject));
  printTable("Profiling a file: the median time of the whole process", rows);
}
