import { counted, formatCount, formatRate } from "@/lib/model/format";
import { NONE } from "@/lib/model/listing";
import { describeRange } from "@/lib/model/ranges";
import type { Drops } from "@/lib/model/views/drop-rates";
import type { RangeView } from "@/lib/model/views/range";

export function describeDrops({ received, removed, rate, stopped }: Drops, range: RangeView): string {
  const stops = stopped > 0 ? ` ${counted(stopped, "load was", "loads were")} stopped.` : "";
  if (rate === null) return `No rows were counted ${describeRange(range)}.${stops}`;
  return `${formatRate(rate)} ${describeRange(range)}: ${formatCount(removed)} of ${counted(received, "row")} dropped or quarantined.${stops}`;
}

export function ownerLabel(owner: string): string {
  return owner === NONE ? "No owner" : owner;
}
