import type { ReactNode } from "react";
import { STATES, TONES } from "@/components/ui/status";
import { groupBy } from "@/lib/model/collections";
import { counted } from "@/lib/model/format";
import type { Status } from "@/lib/model/vocabulary";

const PITCH = 6;
const HEIGHT = 18;
/** Worse is taller, so that the strip reads without its colours. */
const HEIGHTS = { skipped: 5, pass: 9, warn: 13, error: 18, fail: 18, stopped: 18 };

interface RunStripProps {
  /** Oldest first. A run with no results has no status. */
  runs: { status: Status | null; stopped?: boolean }[];
  /** The strip's width in runs. The newest is always at the right. */
  slots?: number;
}

/** One path for each outcome, drawn on the server: a table has a strip in every row. */
export function RunStrip({ runs, slots = runs.length }: RunStripProps): ReactNode {
  if (runs.length === 0) return null;
  const bars = runs.slice(-slots).map(({ status, stopped }, index, shown) => ({
    state: stopped ? ("stopped" as const) : (status ?? "skipped"),
    x: (slots - shown.length + index) * PITCH + PITCH / 2,
  }));
  const groups = [...groupBy(bars, ({ state }) => state)];
  const summary = groups.map(([state, { length }]) => `${length} ${state}`).join(", ");
  return (
    <svg role="img" width={slots * PITCH} height={HEIGHT} strokeWidth={PITCH - 2}>
      <title>{`Last ${counted(bars.length, "run")}: ${summary}`}</title>
      {groups.map(([state, group]) => (
        <path
          key={state}
          d={group.map(({ x }) => `M${x} ${HEIGHT}v-${HEIGHTS[state]}`).join("")}
          stroke={TONES[STATES[state].tone].color}
          strokeDasharray={state === "stopped" ? "5 1.5" : undefined}
        />
      ))}
    </svg>
  );
}
