import clsx from "clsx";
import {
  Archive,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CircleX,
  type LucideIcon,
  OctagonX,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Standing, Status } from "@/lib/model/vocabulary";

export const TONES = {
  good: { text: "text-good", soft: "bg-good-soft", mark: "bg-good-mark", color: "var(--color-good-mark)" },
  bad: { text: "text-bad", soft: "bg-bad-soft", mark: "bg-bad-mark", color: "var(--color-bad-mark)" },
  warn: { text: "text-warn", soft: "bg-warn-soft", mark: "bg-warn-mark", color: "var(--color-warn-mark)" },
  unsure: { text: "text-unsure", soft: "bg-unsure-soft", mark: "bg-unsure-mark", color: "var(--color-unsure-mark)" },
  accent: { text: "text-accent", soft: "bg-accent-soft", mark: "bg-accent", color: "var(--color-accent)" },
  neutral: { text: "text-muted", soft: "bg-sunken", mark: "bg-faint", color: "var(--color-faint)" },
};
export type Tone = keyof typeof TONES;

export type State = Standing | Status | "stopped";

export interface Look {
  label: string;
  tone: Tone;
  Icon: LucideIcon;
}

/** The one place that gives each health and status its word, icon and colour. */
export const STATES: Record<State, Look> = {
  healthy: { label: "Healthy", tone: "good", Icon: CircleCheck },
  unhealthy: { label: "Unhealthy", tone: "bad", Icon: CircleX },
  unknown: { label: "Unknown", tone: "unsure", Icon: CircleHelp },
  unmonitored: { label: "Unmonitored", tone: "neutral", Icon: CircleDashed },
  retired: { label: "Retired", tone: "neutral", Icon: Archive },
  pass: { label: "Pass", tone: "good", Icon: CircleCheck },
  warn: { label: "Warn", tone: "warn", Icon: TriangleAlert },
  fail: { label: "Fail", tone: "bad", Icon: CircleX },
  error: { label: "Error", tone: "unsure", Icon: CircleHelp },
  skipped: { label: "Skipped", tone: "neutral", Icon: CircleMinus },
  stopped: { label: "Stopped", tone: "bad", Icon: OctagonX },
};

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap [&_svg]:size-3",
        TONES[tone].text,
        TONES[tone].soft,
      )}
    >
      {children}
    </span>
  );
}

export function IconBadge({ label, tone, Icon }: Look): ReactNode {
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  );
}

export function StateBadge({ state, label = STATES[state].label }: { state: State; label?: string }): ReactNode {
  return <IconBadge {...STATES[state]} label={label} />;
}

export function StateIcon({ state, className }: { state: State; className?: string }): ReactNode {
  const { Icon, tone, label } = STATES[state];
  return <Icon role="img" aria-label={label} className={clsx("size-4 shrink-0", TONES[tone].text, className)} />;
}
