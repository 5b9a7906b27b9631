import type { ReactNode } from "react";
import { formatAgo, formatTime } from "@/lib/model/format";

/** "3 hours ago", with the exact time on hover. */
export function Ago({ time }: { time: string | null }): ReactNode {
  if (time === null) return <span className="text-muted">never</span>;
  return (
    <time dateTime={time} title={formatTime(time)} className="whitespace-nowrap" suppressHydrationWarning>
      {formatAgo(time, Date.now())}
    </time>
  );
}
