import { TONES } from "@/components/ui/status";

/** The two profiles that are compared, in the order in which they are drawn. */
export const SIDES = [
  { side: "before", name: "Baseline", color: TONES.neutral.color },
  { side: "now", name: "This profile", color: TONES.accent.color },
] as const;
