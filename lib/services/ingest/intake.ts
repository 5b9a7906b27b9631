import type { Actor } from "@/lib/model/actor";
import { entryOf } from "@/lib/model/collections";
import type { Changes } from "@/lib/services/health/changes";

/** What an import has met so far, for its account. A thing met twice counts once. */
export class Tally {
  /** Runs and source events, as the input's format counts them. */
  readonly records = { added: 0, known: 0 };
  readonly notes = new Set<string>();
  quarantinedRows = 0;
  newestRunAt: number | undefined;
  newestObservedEdgeAt: number | undefined;
  readonly things = new Map<"datasets" | "consumers" | "checks" | "edges", Map<number | string, boolean>>();

  meet(what: "datasets" | "consumers" | "checks" | "edges", id: number | string, isNew: boolean): void {
    const met = entryOf(this.things, what, () => new Map<number | string, boolean>());
    if (isNew || !met.has(id)) met.set(id, isNew);
  }
}

/** One transaction of an import. */
export interface Intake extends Changes {
  actor: Actor;
  environment: string;
  sample: boolean;
  tally: Tally;
  /** The dataset of each name that `resolveNames` has seen. */
  ids: Map<string, number>;
}
