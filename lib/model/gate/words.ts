// The sentences that the terminal and the page share.
import { counted, formatCount, formatTime } from "@/lib/model/format";
import type { GateNote, GateReason, GateView, OverrideView } from "@/lib/model/views/gate";

const PATH_ENDS = 3;

/** A long path keeps its ends, with the number of datasets between them. */
export function shortenPath({ path, hops }: Pick<GateReason, "path" | "hops">): (string | number)[] {
  if (path.length <= 2 * PATH_ENDS + 1) return path;
  return [...path.slice(0, PATH_ENDS), hops + 1 - 2 * PATH_ENDS, ...path.slice(-PATH_ENDS)];
}

export function describeOverride({ until, by, reason }: OverrideView): string {
  return `until ${formatTime(until)}${by ? `, by ${by}` : ""}${reason ? `: ${reason}` : "."}`;
}

export function describeWaiver({ override, inCycle }: GateNote): string | undefined {
  if (override) return `Overridden at ${override.dataset} ${describeOverride(override)}`;
  return inCycle ? "It is in a cycle with this dataset, so this build may be what mends it." : undefined;
}

export function describeUnmonitored({ unmonitored, firstUnmonitored }: GateView["upstream"]): string {
  const more = unmonitored - firstUnmonitored.length;
  const names = `: ${firstUnmonitored.join(", ")}${more > 0 ? ` and ${formatCount(more)} more` : ""}`;
  const subject = counted(unmonitored, "dataset upstream is", "datasets upstream are");
  return `${subject} not monitored${firstUnmonitored.length > 0 ? names : ""}.`;
}
