import type { ReactNode } from "react";

/** A headline number. Put several in a `dl`, or four in a `StatRow`. */
export function Stat({ label, value, children }: { label: string; value: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="mt-0.5 text-2xl font-semibold tracking-tight tabular-nums">{value}</dd>
      {children && <dd className="text-xs text-muted">{children}</dd>}
    </div>
  );
}

/** Side by side where its own width allows, and else two by two. */
export function StatRow({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="@container">
      <dl className="grid grid-cols-2 gap-4 @min-[33rem]:grid-cols-4 [&_a:hover]:underline">{children}</dl>
    </div>
  );
}
