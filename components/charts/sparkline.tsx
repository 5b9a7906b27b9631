import type { ReactNode } from "react";
import { TONES, type Tone } from "@/components/ui/status";
import { formatRate } from "@/lib/model/format";

const WIDTH = 88;
const HEIGHT = 20;
const INSET = 2;
/** The least top of the scale, so that noise around 0.1% does not look like an event. */
const LEAST_TOP = 0.01;

interface SparklineProps {
  /** Oldest first and evenly spaced. Null is a gap. */
  rates: (number | null)[];
  tone?: Tone;
}

/** One path, drawn on the server: a table has one in every row. */
export function Sparkline({ rates, tone = "accent" }: SparklineProps): ReactNode {
  const present = rates.filter((rate) => rate !== null);
  if (present.length === 0) return null;
  const highest = Math.max(...present);
  const top = Math.max(highest, LEAST_TOP);
  const steps = rates.map((rate, index) => {
    if (rate === null) return "";
    const x = Math.round(INSET + (index / Math.max(1, rates.length - 1)) * (WIDTH - 2 * INSET));
    const y = Math.round((HEIGHT - INSET - (rate / top) * (HEIGHT - 2 * INSET)) * 10) / 10;
    // A step of no length, with its round cap, shows a point between gaps as a dot.
    return rates[index - 1] == null ? `M${x} ${y}h0` : `L${x} ${y}`;
  });
  return (
    <svg
      role="img"
      aria-label={`Between ${formatRate(Math.min(...present))} and ${formatRate(highest)}`}
      width={WIDTH}
      height={HEIGHT}
      className="shrink-0"
    >
      <path d={steps.join("")} stroke={TONES[tone].color} fill="none" strokeWidth={1.5} strokeLinecap="round" />
    </svg>
  );
}
