import clsx from "clsx";
import type { ReactNode } from "react";
import { STATES, TONES } from "@/components/ui/status";
import type { HealthCounts } from "@/lib/model/health/tally";

const ORDER = ["healthy", "unknown", "unhealthy"] as const;

/** The monitored datasets by health. The numbers are always beside it. One bad dataset in thousands still shows. */
export function HealthBar({ counts, className }: { counts: HealthCounts; className?: string }): ReactNode {
  return (
    <div aria-hidden className={clsx("flex gap-px overflow-clip rounded-full bg-sunken *:min-w-0.75", className)}>
      {ORDER.filter((health) => counts[health] > 0).map((health) => (
        <div key={health} className={TONES[STATES[health].tone].mark} style={{ flex: counts[health] }} />
      ))}
    </div>
  );
}
