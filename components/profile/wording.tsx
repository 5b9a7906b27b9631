import clsx from "clsx";
import type { ReactNode } from "react";
import { STATES, TONES } from "@/components/ui/status";
import { formatTime } from "@/lib/model/format";
import type { ProfileEntry, ProfileView } from "@/lib/model/views/profiles";

const STATUSES = {
  drifted: { ...STATES.warn, label: "Drifted" },
  steady: { ...STATES.pass, label: "Steady" },
  unjudged: { ...STATES.unmonitored, label: "Not judged" },
};

export function DriftIcon({ status, className }: { status: keyof typeof STATUSES; className?: string }): ReactNode {
  const { Icon, tone, label } = STATUSES[status];
  return <Icon role="img" aria-label={label} className={clsx("size-4 shrink-0", TONES[tone].text, className)} />;
}

export function profileLabel({ at, delivery }: ProfileEntry): string {
  return delivery === null ? formatTime(at) : `delivery ${delivery}`;
}

export function segmentLabel({ segments }: ProfileView, number: number): string {
  return `${segments?.by} is ${segments?.items[number - 1]?.name}`;
}
