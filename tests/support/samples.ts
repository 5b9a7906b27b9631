import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DAY, dayOf, isoDay } from "@/lib/model/time";

export const FIXTURES = fileURLToPath(new URL("../fixtures", import.meta.url));
/** Other projects' files, which stay outside this one. Tests that need them are skipped where they are absent. */
export const SAMPLES = fileURLToPath(new URL("../../../shared/formats", import.meta.url));
export const hasSamples = existsSync(join(SAMPLES, "EXPECTED.json"));

/** Every fixture's events fall in the three days before this. */
const FIXTURES_END = Date.parse("2025-03-03T03:00:00Z");

export function readFixture(path: string): string {
  return readFileSync(join(FIXTURES, path), "utf8");
}

/** A fixture moved forward by whole days to end within the last day, so that none of its checks is overdue. */
export function readRecentFixture(path: string): string {
  const days = Math.floor((Date.now() - FIXTURES_END) / DAY);
  return readFixture(path).replace(/2025-03-\d\d/g, (date) => isoDay(dayOf(Date.parse(date)) + days));
}

export function readSample(path: string): string {
  return readFileSync(join(SAMPLES, path), "utf8");
}

/** The samples in a folder, each with the counts that were taken from it independently. */
export function samplesIn(folder: string) {
  const expected = hasSamples ? JSON.parse(readSample("EXPECTED.json")) : {};
  return Object.keys(expected)
    .filter((path) => path.startsWith(`${folder}/`))
    .map((path) => ({ path, expected: expected[path] }));
}
