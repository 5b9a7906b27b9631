// What ties troubles to one cause where lineage does not. Troubles with equal bonds share an incident.
import { counted, formatCount } from "@/lib/model/format";
import { isOutage } from "@/lib/model/schemas/shared-causes";
import { type Finding, isSilence } from "./findings";
import { TIMING } from "./vocabulary";

/** Where a dataset's newest run came from. */
export interface Reporter {
  pipeline: string | null;
  /** Set when that update failed before any flow began. */
  crashedUpdate: string | null;
}

const SILENT = "silent ";
const CRASHED = "crashed ";
const OUTLASTED = "outlasted ";
const SHARED = "shared ";

export function bondOf(findings: Finding[], { pipeline, crashedUpdate }: Reporter): string | null {
  if (findings.every(isSilence)) return SILENT + (pipeline ?? "");
  const shared = findings.find(({ isShared }) => isShared);
  const follows = (each: Finding): boolean =>
    each.because === shared?.because || each.type === "stopped" || isSilence(each);
  if (shared && findings.every(follows)) return SHARED + shared.because;
  return crashedUpdate === null ? null : `${CRASHED}${crashedUpdate} of ${pipeline}`;
}

/** One for each team, or 500 datasets that nobody has built again would be 500 incidents. */
export function outlastingBond(incidentId: number, owner: string | null): string {
  return `${OUTLASTED}${incidentId} ${owner?.toLowerCase() ?? ""}`;
}

/** How far apart two troubles with this bond may begin. */
export function slackOf(bond: string): number {
  // Each user of a connection finds it down only when its own turn comes.
  if (bond.startsWith(SHARED)) return isOutage(bond.slice(SHARED.length)) ? Infinity : TIMING.silentTogether;
  if (!bond.startsWith(SILENT)) return Infinity;
  return bond === SILENT ? TIMING.silentTogether : TIMING.effectAfterCause;
}

export function describeBond(bond: string | null, datasets: number): string | undefined {
  if (bond?.startsWith(OUTLASTED)) {
    const who = datasets > 1 ? `${formatCount(datasets)} datasets still fail` : "It still fails";
    return `${who}, although the cause of incident ${bond.split(" ")[1]} has recovered.`;
  }
  if (bond === null || datasets < 2) return undefined;
  const all = counted(datasets, "dataset");
  if (bond.startsWith(CRASHED)) return `Update ${bond.slice(CRASHED.length)} failed before it built any of ${all}.`;
  if (bond.startsWith(SHARED)) return `The same is true of ${all} in all.`;
  if (bond === SILENT) return `${all} went silent together, so what reports them may have stopped.`;
  return `The pipeline ${bond.slice(SILENT.length)} has gone silent on ${all}.`;
}
