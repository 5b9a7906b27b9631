import type { ReactNode } from "react";

/** Labels beside their values, in the order given. */
export function FactList({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-5 gap-y-2 wrap-anywhere">
      {Object.entries(facts).map(([label, fact]) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd>{fact}</dd>
        </div>
      ))}
    </dl>
  );
}
