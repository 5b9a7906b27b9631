// The report that a person reads.
import { relative } from "node:path";
import { plain, styled, wrapped } from "@/cli/terminal";
import { ONLY_DELIVERY } from "@/lib/engine/files/deliveries";
import type { Finished } from "@/lib/engine/request";
import { outcomeOf } from "@/lib/engine/verdicts";
import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";
import { dropRate, type Ledger } from "@/lib/model/ledger";
import type { Run } from "@/lib/model/report";
import { describeChecks } from "./describe-checks";

const COLOURS = { ok: "green", badData: "red", couldNotTell: "magenta" } as const;

function describeLedger(rows: Ledger): string {
  const removed = [
    rows.dropped > 0 && `${formatCount(rows.dropped)} dropped`,
    rows.quarantined > 0 && `${formatCount(rows.quarantined)} quarantined`,
  ].filter(Boolean);
  if (removed.length === 0) return rows.received === 0 ? "no rows" : `all ${counted(rows.received, "row")}`;
  return `${formatCount(rows.accepted)} of ${counted(rows.received, "row")} (${removed.join(", ")}: a drop rate of ${formatRate(dropRate(rows))})`;
}

/** Its first word is the verdict. */
function headline({ run: { mode, rows, stopped, total, checks }, publishedTo }: Finished): string {
  if (mode === "audit") {
    const verdict = { ok: "Passed.", badData: "Failed.", couldNotTell: "Undecided." }[outcomeOf(checks)];
    return total === undefined ? verdict : `${verdict} Audited ${counted(total, "row")}.`;
  }
  if (stopped || !rows)
    return `Stopped. Nothing was published.${rows?.received ? ` It would have accepted ${describeLedger(rows)}.` : ""}`;
  if (!publishedTo) return `Accepted ${describeLedger(rows)}.`;
  const nearby = relative(".", publishedTo) || ".";
  return `Published ${describeLedger(rows)} to ${plain(nearby.startsWith("../..") ? publishedTo : nearby)}.`;
}

export function describeRun(finished: Finished, runbook: Record<string, string>): string {
  const { run, files, notes } = finished;
  const isNamed = run.delivery !== undefined && run.delivery !== ONLY_DELIVERY && run.delivery !== files[0];
  const read = `${files.length > 2 ? counted(files.length, "file") : files.join(", ")}${notes.length > 0 ? `, read with ${formatList(notes, 9)}` : ""}`;
  return [
    styled("bold", plain(`${run.dataset}${isNamed ? `, delivery ${run.delivery}` : ""}`)),
    ...wrapped(plain(read)).map((line) => styled("dim", line)),
    wrapped(headline(finished))
      .join("\n")
      .replace(/^\S+/, (verdict) => styled(["bold", COLOURS[outcomeOf(run.checks)]], verdict)),
    ...describeChecks(finished, runbook),
    "",
  ].join("\n");
}

/** After a backlog, in which a stopped delivery may have scrolled out of sight. */
export function describeBacklog(runs: Run[]): string {
  const stopped = runs.flatMap(({ stopped, delivery = "" }) => (stopped ? plain(delivery) : []));
  const which =
    stopped.length === 0 ? "none stopped" : `${formatCount(stopped.length)} stopped: ${formatList(stopped, 5)}`;
  return `${counted(runs.length, "delivery", "deliveries")}, ${which}.`;
}
