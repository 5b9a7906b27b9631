// From the concerns of a dataset and its ancestors to the gate's answer.
import { entryOf } from "@/lib/model/collections";
import type { Links } from "@/lib/model/lineage";
import type { Concern } from "./concerns";
import { covers, type Override } from "./overrides";
import type { GateState } from "./terms";

/** A dataset on its shortest way down to the start, which has no `next`. */
interface Step {
  id: number;
  next: Step | undefined;
}

/** The start and its ancestors, nearest first. */
export type Ancestry = ReadonlyMap<number, Step>;

/** Does not look past a dataset for which `endsAt` holds. */
export function ancestryOf(start: number, upstream: Links, endsAt?: (id: number) => boolean): Ancestry {
  const ancestry = new Map<number, Step>([[start, { id: start, next: undefined }]]);
  for (const next of ancestry.values()) {
    if (endsAt?.(next.id)) continue;
    for (const id of upstream.get(next.id) ?? []) if (!ancestry.has(id)) ancestry.set(id, { id, next });
  }
  return ancestry;
}

/** From an ancestor down to the start. */
export function pathFrom(id: number, ancestry: Ancestry): number[] {
  const path: number[] = [];
  for (let step = ancestry.get(id); step; step = step.next) path.push(step.id);
  return path;
}

export interface Finding {
  concern: Concern;
  /** Gives its path. */
  ancestry: Ancestry;
  /** Why it does not hold the gate, though it would. */
  waiver?: Override | "cycle";
}

export interface Question {
  subject: number;
  upstream: Links;
  ancestry: Ancestry;
  /** In the order of `ancestry`. */
  concerns: Concern[];
  /** Those in force on the subject and its ancestors. */
  overrides: Override[];
  /** Ancestors that cannot be mended before the subject is. */
  waitingOnSubject: ReadonlyMap<number, unknown>;
}

export interface Decision {
  state: GateState;
  reasons: Finding[];
  notes: Finding[];
}

/**
 * An owner who overrides vouches for their own dataset. So a fault stops counting on the paths through that dataset,
 * and still counts for a reader that it also reaches another way.
 */
function findingsOf({ subject, upstream, ancestry, concerns, overrides, waitingOnSubject }: Question): Finding[] {
  const detours = new Map<string, Ancestry>();
  return concerns.map((concern): Finding => {
    const { id } = concern.node;
    if (concern.state === "open") return { concern, ancestry };
    if (waitingOnSubject.has(id)) return { concern, ancestry, waiver: "cycle" };
    const covering = overrides.filter((override) => covers(override, concern));
    if (covering.length === 0) return { concern, ancestry };
    const own = covering.find(({ datasetId }) => datasetId === id || datasetId === subject);
    if (own) return { concern, ancestry, waiver: own };
    const vouched = covering.map(({ datasetId }) => datasetId);
    const detour = entryOf(detours, vouched.join(), () =>
      ancestryOf(subject, upstream, (node) => vouched.includes(node)),
    );
    if (detour.has(id)) return { concern, ancestry: detour };
    // The detour ends at each override that is in the way.
    return { concern, ancestry, waiver: covering.find(({ datasetId }) => detour.has(datasetId)) };
  });
}

/** Closed outranks unknown: that some data is bad is certain, whatever else is not. */
export function decide(question: Question): Decision {
  const findings = findingsOf(question);
  const own = findings.filter(({ concern }) => concern.node.id === question.subject);
  // After the subject's own comes the furthest, which is the likeliest cause.
  const ordered = own.concat(findings.slice(own.length).reverse());
  const holding = (state: GateState): Finding[] =>
    ordered.filter(({ concern, waiver }) => !waiver && concern.state === state);
  const [closed, unknown] = [holding("closed"), holding("unknown")];
  return {
    state: closed.length > 0 ? "closed" : unknown.length > 0 ? "unknown" : "open",
    reasons: closed.concat(unknown),
    notes: ordered.filter(({ waiver }) => waiver).concat(holding("open")),
  };
}
