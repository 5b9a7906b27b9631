import { readFileSync } from "node:fs";
import { findProgram } from "@/scripts/programs";
import { writeWorkFile } from "./job";

/** A child's own maxRSS starts at its parent's size, so a small parent has to do the measuring. */
export function measuringPeak(command: string[]): { command: string[]; peakMib(): number } {
  const time = findProgram(["gtime", "time"]);
  if (!time) throw new Error("Peak memory is measured with GNU time. Install it and put it on PATH.");
  const file = writeWorkFile("peak-kib", "");
  return {
    command: [time, "--quiet", "--format=%M", `--output=${file}`, ...command],
    peakMib: () => Number(readFileSync(file, "utf8")) / 1024,
  };
}
