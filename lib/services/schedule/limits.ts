import * as z from "zod";
import { Duration } from "@/lib/model/contract/values";
import { parseOrExplain } from "@/lib/model/errors";
import { DAY } from "@/lib/model/time";

/** How long a task stays its holder's without a heartbeat. */
export const LEASE_MS = 30_000;

export interface RunLimits {
  /** On each server. */
  concurrency: number;
  /** For each attempt. */
  timeoutMs: number;
  memoryMib: number;
}

function wholeNumber(least: number, unit: string): z.ZodType<number> {
  const message = `takes a number of ${unit}, ${least} or more`;
  return z.coerce.number(message).int(message).min(least, message);
}

const Concurrency = wholeNumber(1, "tasks");
const Memory = wholeNumber(64, "MiB");
const Timeout = Duration.refine((ms) => ms >= 1000 && ms <= 7 * DAY, "must be from 1s to 7d");

function setting(name: string, schema: z.ZodType<number>, otherwise: string): number {
  return parseOrExplain(schema, process.env[name]?.trim() || otherwise, name);
}

export function readRunLimits(): RunLimits {
  return {
    concurrency: setting("SLUICE_RUN_CONCURRENCY", Concurrency, "2"),
    timeoutMs: setting("SLUICE_RUN_TIMEOUT", Timeout, "30m"),
    memoryMib: setting("SLUICE_RUN_MEMORY", Memory, "1280"),
  };
}
