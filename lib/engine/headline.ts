import { counted, formatCount, formatRate } from "@/lib/model/format";
import { dropRate, type Ledger } from "@/lib/model/ledger";
import type { Run } from "@/lib/model/report";
import { outcomeOf } from "./verdicts";

function describeLedger(rows: Ledger): string {
  const removed = [
    rows.dropped > 0 && `${formatCount(rows.dropped)} dropped`,
    rows.quarantined > 0 && `${formatCount(rows.quarantined)} quarantined`,
  ].filter(Boolean);
  if (removed.length === 0) return rows.received === 0 ? "no rows" : `all ${counted(rows.received, "row")}`;
  return `${formatCount(rows.accepted)} of ${counted(rows.received, "row")} (${removed.join(", ")}: a drop rate of ${formatRate(dropRate(rows))})`;
}

/** A run in a sentence or two, whose first word is the verdict. */
export function headline({ mode, rows, stopped, total, checks }: Run, publishedTo: string | undefined): string {
  if (mode === "audit") {
    const verdict = { ok: "Passed.", badData: "Failed.", couldNotTell: "Undecided." }[outcomeOf(checks)];
    return total === undefined ? verdict : `${verdict} Audited ${counted(total, "row")}.`;
  }
  if (stopped || !rows)
    return `Stopped. Nothing was published.${rows?.received ? ` It would have accepted ${describeLedger(rows)}.` : ""}`;
  return publishedTo ? `Published ${describeLedger(rows)} to ${publishedTo}.` : `Accepted ${describeLedger(rows)}.`;
}
