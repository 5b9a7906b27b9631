// What the gate has to say about one dataset, wherever it lies in the lineage.
import { formatList } from "@/lib/model/format";
import type { Fault, FaultType } from "@/lib/model/health/faults";
import type { Standing } from "@/lib/model/vocabulary";
import type { ConcernType, GateOption, GateState } from "./terms";

export interface GateNode {
  id: number;
  health: Standing;
  healthSince: number | null;
  because: string | null;
  faults: readonly Fault[];
}

export interface Concern {
  node: GateNode;
  type: ConcernType;
  /** What it makes of the gate. One that leaves it open is only listed. */
  state: GateState;
  /** Worded on demand, since thousands may be counted and only a few are listed. */
  because(): string;
  /** Its faults or deliveries, each of which an override must have accepted. With none it cannot be overridden. */
  parts(): string[];
}

const STATE_OF: Record<FaultType, GateState> = {
  failed: "closed",
  stopped: "closed",
  overLimit: "closed",
  stale: "closed",
  incomplete: "closed",
  broken: "unknown",
  overdue: "unknown",
  surplus: "open",
  jump: "open",
  drift: "open",
};

function stateOf({ type, learned }: Fault, closeOn: readonly GateOption[]): GateState {
  return STATE_OF[type] === "closed" && learned && !closeOn.includes("learned") ? "open" : STATE_OF[type];
}

function partOf({ type, check }: Fault): string {
  return check ? `${type} ${check}` : type;
}

/** For a dataset whose own sentence is about a worse fault. */
function describeDoubts(faults: Fault[]): string {
  if (faults.length === 0) return "Its last run reported no checks.";
  return `Sluice has no current result for ${formatList(faults.map(({ check }) => check ?? "its checks"))}.`;
}

function describeUnpublished(deliveries: readonly string[]): string {
  const [noun, verb] = deliveries.length > 1 ? ["Deliveries", "were"] : ["Delivery", "was"];
  return `${noun} ${formatList([...deliveries], 3)} ${verb} stopped and never published.`;
}

/** For the want of a result, which no override can supply. */
export function concernOverSilence(node: GateNode, type: "unmonitored" | "awaited", because: string): Concern {
  return { node, type, state: "unknown", because: () => because, parts: () => [] };
}

export function concernsOf(node: GateNode, closeOn: readonly GateOption[], unpublished: readonly string[]): Concern[] {
  const concerns: Concern[] = [];
  const byState: Record<GateState, Fault[]> = { closed: [], unknown: [], open: [] };
  for (const fault of node.faults) byState[stateOf(fault, closeOn)].push(fault);
  const { closed, unknown, open } = byState;
  const own = (): string => node.because ?? "";
  if (closed.length > 0)
    concerns.push({ node, type: "unhealthy", state: "closed", because: own, parts: () => closed.map(partOf) });
  if (unknown.length > 0 || node.health === "unknown") {
    const isOnlyDoubt = node.health === "unknown" && closed.length + open.length === 0;
    const because = isOnlyDoubt ? own : () => describeDoubts(unknown);
    // A run with an empty list of checks leaves health unknown with no fault.
    const parts = (): string[] => (unknown.length > 0 ? unknown.map(partOf) : ["unknown"]);
    concerns.push({ node, type: "unknown", state: "unknown", because, parts });
  }
  // An unhealthy dataset's own sentence has these verdicts already.
  if (open.length > 0 && closed.length === 0) {
    const because = (): string => open.flatMap((fault) => fault.because ?? []).join(" ");
    concerns.push({ node, type: "learned", state: "open", because, parts: () => [] });
  }
  if (unpublished.length > 0) {
    const state = closeOn.includes("unpublished") ? "closed" : "open";
    const parts = (): string[] => unpublished.map((delivery) => `delivery ${delivery}`);
    concerns.push({ node, type: "unpublished", state, because: () => describeUnpublished(unpublished), parts });
  }
  return concerns;
}
