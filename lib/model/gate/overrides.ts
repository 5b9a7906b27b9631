import { groupBy } from "@/lib/model/collections";
import type { Concern } from "./concerns";

/** By dataset id: the faults that an owner accepted, and when that dataset's trouble had begun. */
export type Accepted = Record<number, { parts: string[]; since: number }>;

export interface Override {
  datasetId: number;
  reason: string;
  madeBy: string;
  at: number;
  until: number;
  accepted: Accepted;
}

export function accept(concerns: Concern[], now: number): Accepted {
  return Object.fromEntries(
    Array.from(
      groupBy(concerns, ({ node }) => node),
      ([{ id, healthSince }, own]) => [
        id,
        // A result may be dated a little ahead of the clock.
        { parts: own.flatMap(({ parts }) => parts()), since: Math.max(healthSince ?? 0, now) },
      ],
    ),
  );
}

/** The owner judged what they could see. Another fault, or the same one back after a recovery, is news. */
export function covers({ accepted }: Override, { node, type, parts }: Concern): boolean {
  const seen = accepted[node.id];
  if (!seen || parts().length === 0) return false;
  const isSameTrouble = type === "unpublished" || (node.healthSince ?? 0) <= seen.since;
  const known = new Set(seen.parts);
  return isSameTrouble && parts().every((part) => known.has(part));
}
