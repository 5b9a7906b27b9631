import type { Tone } from "@/components/ui/status";
import type { Permission } from "@/lib/model/actor";

export const ROLE_WORDS: Record<Permission, { label: string; may: string; tone: Tone }> = {
  ingest: { label: "Ingest only", may: "Sends results and imports files. Reads nothing.", tone: "neutral" },
  viewer: { label: "Viewer", may: "Reads health, drop rates, lineage and quarantine counts.", tone: "neutral" },
  editor: {
    label: "Editor",
    may: "Also acknowledges incidents, imports results, and edits datasets and checks.",
    tone: "neutral",
  },
  steward: { label: "Steward", may: "Also sees the quarantined rows of their teams' datasets.", tone: "neutral" },
  admin: { label: "Admin", may: "Does everything, and manages users, teams and tokens.", tone: "accent" },
  worker: { label: "Worker", may: "Runs scheduled checks for sluice worker. Does nothing else.", tone: "neutral" },
};
