// `npx tsx bench/detector-speed.ts` times one verdict on the longest history that each detector reads.
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { DROP_RATE_HISTORY, judgeDropRate } from "@/lib/monitors/drop-rate";
import { FRESHNESS_HISTORY, forecastUpdate } from "@/lib/monitors/freshness";
import { judgeVolume, judgeVolumes, type VolumePoint, volumeHistorySteps } from "@/lib/monitors/volume";
import { printTable } from "./measure";

const DATASETS = 1000;
const START = Date.parse("2026-01-05");
const timezone = "Europe/Paris";

/** Busy weekdays with 20% of noise, and 3% of the loads half full. */
function loads(count: number, stepMs: number): VolumePoint[] {
  return Array.from({ length: count }, (_, index) => {
    const usual = ((index * stepMs) / DAY) % 7 < 5 ? 1000 : 300;
    const rows = Math.round(usual * (1 + Math.random() / 5) * (Math.random() < 0.03 ? 0.5 : 1));
    return { at: START + index * stepMs + Math.random() * 5 * MINUTE, rows };
  });
}

/** Processor time, which other work on the machine changes less than it does the clock's. */
function timeOf(name: string, count: number, stepMs: number, judge: (points: VolumePoint[]) => unknown) {
  const histories = Array.from({ length: DATASETS }, () => loads(count, stepMs));
  const before = process.cpuUsage();
  for (const history of histories) judge(history);
  const { user, system } = process.cpuUsage(before);
  return { Work: name, Points: String(count), "ms each": ((user + system) / 1000 / DATASETS).toFixed(2) };
}

printTable("Detectors", [
  timeOf("Volume, daily", volumeHistorySteps() + 1, DAY, (points) => judgeVolume(points)),
  timeOf("Volume, hourly", volumeHistorySteps(HOUR) + 1, HOUR, (points) => judgeVolume(points, { stepMs: HOUR })),
  timeOf("Volume, every point of a chart", volumeHistorySteps(), DAY, (points) => judgeVolumes(points)),
  timeOf("Freshness, hourly", FRESHNESS_HISTORY, HOUR, (updates) => forecastUpdate(updates, { timezone })),
  timeOf("Drop rate", DROP_RATE_HISTORY + 1, DAY, (points) =>
    judgeDropRate(points.map(({ rows }) => ({ received: 100_000, removed: rows }))),
  ),
]);
