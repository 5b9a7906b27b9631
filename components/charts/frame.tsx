import type { ReactNode } from "react";

export interface Key {
  name: string;
  color: string;
  shape?: "swatch" | "dashes" | "cross" | "diamond";
}

function Swatch({ color, shape = "swatch" }: Omit<Key, "name">): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 10 10" className="size-2.5 shrink-0" stroke={color} strokeWidth={2}>
      {shape === "swatch" && <rect x={1} y={1} width={8} height={8} rx={1.5} fill={color} />}
      {shape === "dashes" && <path d="M0 5h4m2 0h4" />}
      {shape === "diamond" && <path d="M5 0l5 5-5 5-5-5z" fill={color} stroke="none" />}
      {shape === "cross" && <path d="M1 1l8 8m0-8l-8 8" />}
    </svg>
  );
}

interface FrameProps {
  label: string;
  height: number;
  legend: Key[];
  /** Shown instead of the chart. */
  empty?: string | false;
  children: ReactNode;
}

/** Holds a chart's height from the first paint, since Recharts draws only once it has measured itself. */
export function Frame({ label, height, legend, empty, children }: FrameProps): ReactNode {
  return (
    <figure aria-label={label} className="min-w-0 tabular-nums [&_:focus:not(:focus-visible)]:outline-none">
      <div style={{ height }} className={empty ? "max-lg:max-h-16" : undefined}>
        {empty ? (
          <p className="grid h-full place-items-center rounded-md border border-dashed px-4 text-center text-muted">
            {empty}
          </p>
        ) : (
          children
        )}
      </div>
      {!empty && legend.length > 0 && (
        <figcaption className="mt-2 flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
          {legend.map(({ name, ...mark }) => (
            <span key={name} className="flex min-w-0 items-center gap-1.5 wrap-anywhere">
              <Swatch {...mark} />
              {name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}

export interface TipLine extends Key {
  value: string;
  detail?: string;
}

export function Tip({ title, lines }: { title: string; lines: TipLine[] }): ReactNode {
  return (
    <div
      role="status"
      className="flex max-w-64 flex-col gap-1.5 sm:max-w-96 rounded-md border bg-surface px-3 py-2 text-xs shadow-lg"
    >
      <p className="font-medium">{title}</p>
      {lines.length === 0 && <p className="text-muted">No data</p>}
      {lines.map(({ name, value, detail, ...mark }) => (
        <div key={name}>
          <p className="flex items-center gap-1.5">
            <Swatch {...mark} />
            <span className="min-w-0 flex-1 truncate">{name}</span>
            <span className="pl-3 font-semibold">{value}</span>
          </p>
          {detail && <p className="pl-4 text-muted">{detail}</p>}
        </div>
      ))}
    </div>
  );
}
