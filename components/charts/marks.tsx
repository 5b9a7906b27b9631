import type { ReactNode } from "react";
import type { DotItemDotProps } from "recharts";
import { TONES } from "@/components/ui/status";
import { formatRate } from "@/lib/model/format";
import type { Key } from "./frame";

export const STOPPED: Key = { name: "Stopped load", color: TONES.bad.color, shape: "cross" };

export function limitKey(limit: number): Key {
  return { name: `Limit ${formatRate(limit)}`, color: "var(--color-muted)", shape: "dashes" };
}

export function StoppedMark({ cx, cy }: DotItemDotProps): ReactNode {
  if (cx == null || cy == null) return null;
  return <path d={`M${cx - 4} ${cy - 4}l8 8m0-8l-8 8`} stroke={STOPPED.color} strokeWidth={2} />;
}
