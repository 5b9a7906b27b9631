import type { Fault } from "@/lib/model/health/faults";
import type { Changes } from "@/lib/services/health/changes";

export interface FaultChange {
  datasetId: number;
  environment: string;
  before: Fault[];
  after: Fault[];
}

/** Called in the transaction that changed these datasets' faults, once their new health is written. */
export async function noteFaults(_changes: Changes, _changed: FaultChange[]): Promise<void> {}
