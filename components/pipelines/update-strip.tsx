"use client";

import type { ReactNode } from "react";
import { formatTime } from "@/lib/model/format";
import type { UpdateView } from "@/lib/model/views/pipelines";
import { UPDATE_LOOKS } from "./states";

/** Trouble is taller as well as coloured. */
const BARS: Record<UpdateView["state"], string> = {
  failed: "h-5 bg-bad-mark",
  unknown: "h-4 bg-unsure-mark",
  running: "h-3 border border-accent",
  canceled: "h-1 bg-faint",
  completed: "h-3 bg-good-mark",
};

/** A client component so that a page carries its hundreds of bars once as data, and not twice as markup. */
export function UpdateStrip({ updates }: { updates: Pick<UpdateView, "at" | "state">[] }): ReactNode {
  const failed = updates.filter(({ state }) => state === "failed").length;
  return (
    <span
      role="img"
      aria-label={`${failed} of the last ${updates.length} updates failed`}
      className="flex h-5 items-end justify-end gap-0.5 *:w-1 *:rounded-xs sm:*:w-2"
    >
      {updates.map(({ at, state }, index) => (
        <i key={index} title={`${UPDATE_LOOKS[state].label}, ${formatTime(at)}`} className={BARS[state]} />
      ))}
    </span>
  );
}
