import type { SessionLimits } from "@/lib/engine/duckdb/watchdog";
import { Duration } from "@/lib/model/contract/values";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";

export interface LimitOptions {
  timeout: string;
  memory: string;
}

export function limitsOf({ timeout, memory }: LimitOptions): SessionLimits {
  if (!/^\d+$/.test(memory) || Number(memory) < 64)
    throw new SluiceError("invalid", "--memory takes a number of MiB, 64 or more.");
  return { seconds: parseOrExplain(Duration, timeout, "--timeout") / 1000, memoryMib: Number(memory) };
}
