import type { ReactNode } from "react";

/** A headline number. Put several in a `dl`. */
export function Stat({ label, value, children }: { label: string; value: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="mt-0.5 text-2xl font-semibold tracking-tight tabular-nums">{value}</dd>
      {children && <dd className="text-xs text-muted">{children}</dd>}
    </div>
  );
}
