// Adapters for a scorer that feeds one point at a time. They call the product's detectors with its defaults.
import { dayOf } from "@/lib/model/time";
import { forecastUpdate, type Update } from "@/lib/monitors/freshness";
import { judgeVolume, type VolumePoint } from "@/lib/monitors/volume";

export function volume(meta: { stepMs: number; holidays?: string[] }): (at: number, rows: number) => boolean {
  const options = { stepMs: meta.stepMs, holidays: new Set(meta.holidays?.map((date) => dayOf(Date.parse(date)))) };
  const points: VolumePoint[] = [];
  return (at, rows) => {
    points.push({ at, rows });
    const { status } = judgeVolume(points, options);
    return status === "incomplete" || status === "surplus";
  };
}

export function freshness(): (at: number) => number | null {
  const updates: Update[] = [];
  return (at) => {
    updates.push({ at });
    return forecastUpdate(updates)?.deadline ?? null;
  };
}
