import type { ReactNode } from "react";
import { type State, StateBadge } from "@/components/ui/status";
import type { Flag } from "@/lib/model/health/episodes";
import type { MonitorView } from "@/lib/model/views/monitors";

const LOOKS: Record<MonitorView["status"], [label: string, like: State]> = {
  none: ["Nothing to watch", "unmonitored"],
  off: ["Off", "skipped"],
  learning: ["Learning", "unmonitored"],
  normal: ["As expected", "pass"],
  stale: ["Stale", "fail"],
  incomplete: ["Incomplete", "fail"],
  overdue: ["Overdue", "unknown"],
  surplus: ["Surplus rows", "warn"],
  jump: ["Drop rate jumped", "warn"],
  drift: ["Drifted", "warn"],
};

export function MonitorBadge({ status }: Pick<MonitorView, "status">): ReactNode {
  const [label, like] = LOOKS[status];
  return <StateBadge state={like} label={label} />;
}

export function FlagBadges({ flags }: { flags: Flag[] }): ReactNode {
  if (flags.length === 0) return null;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {flags.map((flag) => (
        <MonitorBadge key={flag} status={flag} />
      ))}
    </span>
  );
}
