import clsx from "clsx";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./status";

/** A bar beside a figure, filled to `share` of 1. */
export function Meter({ share, tone, className }: { share: number; tone: Tone; className: string }): ReactNode {
  return (
    <span aria-hidden className={clsx("h-1.5 rounded-full bg-sunken", className)}>
      <span
        className={clsx("block h-full rounded-full", share > 0 && "min-w-0.5", TONES[tone].mark)}
        style={{ width: `${Math.round(100 * share)}%` }}
      />
    </span>
  );
}
