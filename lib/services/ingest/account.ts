import { formatDate } from "@/lib/model/format";
import { hasLapsed, LAPSE_DAYS } from "@/lib/model/lineage";
import { isoTime } from "@/lib/model/time";
import type { ImportAccount } from "@/lib/model/views/imports";
import type { Tally } from "./intake";
import type { Summary } from "./slices";

export function accountOf(summary: Summary, tally: Tally, environments: string[]): ImportAccount {
  const { records, things, quarantinedRows, newestRunAt, newestObservedEdgeAt } = tally;
  const lines = [
    { what: summary.unit, added: records.added, known: records.known + summary.repeats },
    ...(["datasets", "consumers", "checks", "edges"] as const).map((what) => {
      const met = [...(things.get(what)?.values() ?? [])];
      const added = met.filter(Boolean).length;
      return { what, added, known: met.length - added };
    }),
    { what: "quarantined rows", added: quarantinedRows, known: 0 },
  ];
  const notes = [...summary.notes, ...tally.notes];
  if (newestObservedEdgeAt !== undefined && hasLapsed(newestObservedEdgeAt, Date.now())) {
    notes.push(
      `Its lineage was last seen on ${formatDate(newestObservedEdgeAt)}. After ${LAPSE_DAYS} days observed lineage is left out of impact; the Lineage page can still show it.`,
    );
  }
  return {
    format: summary.format,
    environments,
    lines: lines.filter(({ added, known }) => added + known > 0),
    skipped: summary.skipped,
    notes,
    newestRunAt: newestRunAt === undefined ? null : isoTime(newestRunAt),
  };
}
