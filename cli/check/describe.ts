// The report that a person reads.
import { relative } from "node:path";
import { OUTCOME_COLOURS } from "@/cli/exit";
import { plain, styled, wrapped } from "@/cli/terminal";
import { ONLY_DELIVERY } from "@/lib/engine/files/deliveries";
import { headline } from "@/lib/engine/headline";
import type { Finished } from "@/lib/engine/request";
import { outcomeOf } from "@/lib/engine/verdicts";
import { counted, formatCount, formatList } from "@/lib/model/format";
import type { Run } from "@/lib/model/report";
import { describeChecks } from "./describe-checks";

function nearby(folder: string): string {
  const way = relative(".", folder) || ".";
  return plain(way.startsWith("../..") ? folder : way);
}

export function describeRun(finished: Finished, runbook: Record<string, string>): string {
  const { run, files, notes, publishedTo } = finished;
  const isNamed = run.delivery !== undefined && run.delivery !== ONLY_DELIVERY && run.delivery !== files[0];
  const read = `${files.length > 2 ? counted(files.length, "file") : files.join(", ")}${notes.length > 0 ? `, read with ${formatList(notes, 9)}` : ""}`;
  return [
    styled("bold", plain(`${run.dataset}${isNamed ? `, delivery ${run.delivery}` : ""}`)),
    ...wrapped(plain(read)).map((line) => styled("dim", line)),
    wrapped(headline(run, publishedTo && nearby(publishedTo)))
      .join("\n")
      .replace(/^\S+/, (verdict) => styled(["bold", OUTCOME_COLOURS[outcomeOf(run.checks)]], verdict)),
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
