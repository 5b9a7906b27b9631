import { chunksOf, groupBy } from "@/lib/model/collections";
import type { SourceEvent } from "@/lib/model/report";
import type { LakeflowFact } from "./facts";

type Event = SourceEvent<LakeflowFact>;

/** Each flow whose run changes has its table judged again, which costs as much as hundreds of events. */
const MOST_FLOWS = 20;

/**
 * Cuts an update's events into pieces to store in turn, each with few flows. Definitions lead and the update's own
 * states come last, so that no flow is misread meanwhile.
 */
export function cutUpdate(events: Event[], mostEvents: number): Event[][] {
  const sorted = events.toSorted((a, b) => a.fact.at - b.fact.at);
  const ofType = (...types: LakeflowFact["type"][]): Event[] => sorted.filter(({ fact }) => types.includes(fact.type));
  const flows = groupBy(ofType("progress"), ({ fact }) => "flow" in fact && fact.flow);
  const batches = chunksOf([...flows.values()], MOST_FLOWS).map((some) => some.flat());
  const [first = [], ...rest] = batches;
  const pieces = [[...ofType("created", "flow", "dataset"), ...first], ...rest];
  pieces.push([...(pieces.pop() ?? []), ...ofType("update")]);
  return pieces.flatMap((piece) => chunksOf(piece, mostEvents));
}
