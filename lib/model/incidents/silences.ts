import { sameTeam } from "@/lib/model/names";
import type { Subject } from "./board";
import type { Finding } from "./findings";

export interface Silence {
  datasetId: number | null;
  prefix: string | null;
  team: string | null;
  check: string | null;
  reason: string;
  createdBy: string;
  until: number;
}

export function coversDataset(silence: Silence, { datasetId, name, owner }: Subject): boolean {
  return (
    (silence.datasetId ?? datasetId) === datasetId &&
    name.startsWith(silence.prefix ?? "") &&
    (silence.team === null || sameTeam(silence.team, owner ?? ""))
  );
}

export function covers(silence: Silence, subject: Subject, { check }: Finding): boolean {
  return coversDataset(silence, subject) && (silence.check === null || silence.check === check);
}

/** "has_email on sales.* owned by sales-data". */
export function describeSilence({ dataset, team, check }: Record<"dataset" | "team" | "check", string | null>): string {
  return `${check ? `${check} on ` : ""}${dataset ?? "datasets"}${team ? ` owned by ${team}` : ""}`;
}
