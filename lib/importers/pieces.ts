// What the store needs to know of each source to take a long file in quickly.
import type { Run, SourceEvent } from "@/lib/model/report";
import { idsOf, type LakeflowFact } from "./lakeflow/facts";
import { cutUpdate } from "./lakeflow/pieces";
import type { LineageFact } from "./openlineage/facts";

/** Groups with the same producer mostly concern the same datasets. */
export function producerOf({ source, group, fact }: SourceEvent): string {
  if (source === "lakeflow") return idsOf(group)[0];
  if (source === "openlineage") return (fact as LineageFact).job;
  return source === "parts" ? (fact as Run).dataset : "";
}

/** Only a summed group is cut, since each piece of any other would fold all of it again. */
export function cutGroup(events: SourceEvent[], mostEvents: number): SourceEvent[][] {
  return events[0]?.source === "lakeflow" ? cutUpdate(events as SourceEvent<LakeflowFact>[], mostEvents) : [events];
}
