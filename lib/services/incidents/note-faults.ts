import type { Policy } from "@/lib/model/health/checks";
import type { Fault } from "@/lib/model/health/faults";
import type { Memory } from "@/lib/model/health/memory";
import type { Changes } from "@/lib/services/health/changes";

export interface FaultChange {
  datasetId: number;
  faults: Fault[];
  policy: Policy;
  memory: Memory;
  since: number | null;
  lastRunAt: number | null;
  heardAt: number | null;
}

/** Called in the transaction that changed these datasets' faults, once their new health is written. */
export async function noteFaults(_changes: Changes, _changed: FaultChange[]): Promise<void> {}
