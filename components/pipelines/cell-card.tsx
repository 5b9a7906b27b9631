import type { ReactNode } from "react";
import { Badge } from "@/components/ui/status";
import { counted, formatCount, formatRate, formatTime } from "@/lib/model/format";
import { isOverLimit } from "@/lib/model/ledger";
import type { FlowCell, UpdateView } from "@/lib/model/views/pipelines";
import { OUTCOME_LOOKS } from "./states";

const WIDTH = 240;
/** More than it is ever tall. */
const ROOM = 260;

interface CellCardProps {
  id: string;
  cell: FlowCell;
  update: UpdateView;
  dropLimit: number;
  /** The cell's place in the window. */
  beside: DOMRect;
}

function figuresOf({ rows, dropRate, written }: FlowCell): [label: string, value: string][] {
  const counts = Object.entries({ ...rows, ...(written !== null && { written }) });
  const figures = counts.map(([label, count]): [string, string] => [label, formatCount(count)]);
  return rows ? [...figures, ["drop rate", formatRate(dropRate)]] : figures;
}

export function CellCard({ id, cell, update, dropLimit, beside }: CellCardProps): ReactNode {
  const { label, tone } = OUTCOME_LOOKS[cell.outcome];
  const figures = figuresOf(cell);
  const left = Math.max(8, Math.min(beside.left + (beside.width - WIDTH) / 2, innerWidth - WIDTH - 24));
  const vertical =
    beside.bottom + ROOM < innerHeight ? { top: beside.bottom + 6 } : { bottom: innerHeight - beside.top + 6 };
  return (
    <div
      id={id}
      role="tooltip"
      style={{ left, width: WIDTH, ...vertical }}
      className="pointer-events-none fixed z-30 grid gap-1 rounded-lg border bg-surface p-3 text-xs shadow-lg"
    >
      <p className="mb-1 flex items-center justify-between gap-2 text-muted">
        <Badge tone={tone}>{label}</Badge>
        {formatTime(update.at)}
      </p>
      {figures.map(([name, value]) => (
        <p key={name} className="flex justify-between">
          <span className="text-muted first-letter:uppercase">{name}</span>{" "}
          <span className="numeric font-medium">{value}</span>
        </p>
      ))}
      {isOverLimit(cell.dropRate, dropLimit) && <p className="text-bad">Over its limit of {formatRate(dropLimit)}.</p>}
      {cell.outcome === "stopped" && (
        <p className="text-muted">A stopped load publishes nothing, and is not counted.</p>
      )}
      {cell.outcome !== "stopped" && figures.length === 0 && (
        <p className="text-muted">Its source gives no row counts.</p>
      )}
      {cell.runs > 1 && <p className="text-muted">The sum of {counted(cell.runs, "run")}. It opens the worst.</p>}
    </div>
  );
}
