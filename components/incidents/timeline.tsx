import clsx from "clsx";
import {
  BellOff,
  CircleCheck,
  CircleX,
  ClipboardCheck,
  CornerDownRight,
  Crosshair,
  Eye,
  Lock,
  type LucideIcon,
  MessageSquare,
  RotateCcw,
  Send,
  Siren,
  Split,
  UserRound,
} from "lucide-react";
import type { ReactNode } from "react";
import { LinkedText } from "@/components/ui/linked-text";
import { TONES, type Tone } from "@/components/ui/status";
import { formatAgo, formatTime } from "@/lib/model/format";
import type { EventKind } from "@/lib/model/incidents/vocabulary";
import type { TimelineItem } from "@/lib/model/views/incidents";

const MARKS: Record<EventKind, [LucideIcon, Tone]> = {
  opened: [Siren, "bad"],
  joined: [CornerDownRight, "bad"],
  failed: [CircleX, "bad"],
  cause: [Crosshair, "accent"],
  left: [Split, "neutral"],
  recovered: [CircleCheck, "good"],
  resolved: [CircleCheck, "good"],
  reopened: [RotateCcw, "bad"],
  alert: [Send, "accent"],
  held: [BellOff, "neutral"],
  gate: [Lock, "neutral"],
  acknowledged: [Eye, "warn"],
  assigned: [UserRound, "neutral"],
  comment: [MessageSquare, "neutral"],
  followUp: [ClipboardCheck, "good"],
};

function Item({ item: { at, kind, actor, text } }: { item: TimelineItem }): ReactNode {
  const [Icon, tone] = MARKS[kind];
  return (
    <li className="relative flex gap-3 pb-3.5 before:absolute before:top-6 before:bottom-0 before:left-3 before:border-l before:border-line-strong last:before:hidden">
      <Icon className={clsx("size-6 shrink-0 rounded-full p-1.25", TONES[tone].text, TONES[tone].soft)} />
      <div className="min-w-0 flex-1 pt-0.5 wrap-anywhere">
        <p className={clsx("whitespace-pre-line", kind === "comment" && "mb-0.5 rounded-md bg-sunken px-3 py-2")}>
          {kind === "comment" ? <LinkedText text={text} /> : text}
        </p>
        <p className="text-xs text-muted">
          {actor && `${actor} · `}
          <time dateTime={at} title={formatAgo(at, Date.now())}>
            {formatTime(at)}
          </time>
        </p>
      </div>
    </li>
  );
}

export function Timeline({ items }: { items: TimelineItem[] }): ReactNode {
  return (
    <ol>
      {items.map((item) => (
        <Item key={item.id} item={item} />
      ))}
    </ol>
  );
}
