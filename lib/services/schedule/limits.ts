import * as z from "zod";
import { Duration } from "@/lib/model/contract/values";
import { parseOrExplain } from "@/lib/model/errors";
import { DAY, HOUR } from "@/lib/model/time";

export interface RunLimits {
  /** On each server or worker. With 0, a server leaves all tasks to workers. */
  concurrency: number;
  /** For each attempt. */
  timeoutMs: number;
  memoryMib: number;
  /** How long a task stays its holder's without a heartbeat. */
  leaseMs: number;
}

function wholeNumber(least: number, unit: string): z.ZodType<number> {
  const message = `takes a number of ${unit}, ${least} or more`;
  return z.coerce.number(message).int(message).min(least, message);
}

const Concurrency = wholeNumber(0, "tasks");
const Memory = wholeNumber(64, "MiB");
const Timeout = Duration.refine((ms) => ms >= 1000 && ms <= 7 * DAY, "must be from 1s to 7d");
const LeaseTime = Duration.refine((ms) => ms >= 3000 && ms <= HOUR, "must be from 3s to 1h");

function setting(name: string, schema: z.ZodType<number>, otherwise: string): number {
  return parseOrExplain(schema, process.env[name]?.trim() || otherwise, name);
}

export function readRunLimits(): RunLimits {
  return {
    concurrency: setting("SLUICE_RUN_CONCURRENCY", Concurrency, "2"),
    timeoutMs: setting("SLUICE_RUN_TIMEOUT", Timeout, "30m"),
    memoryMib: setting("SLUICE_RUN_MEMORY", Memory, "1280"),
    leaseMs: setting("SLUICE_RUN_LEASE", LeaseTime, "30s"),
  };
}
