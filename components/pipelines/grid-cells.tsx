import clsx from "clsx";
import type { ReactNode } from "react";
import { TONES } from "@/components/ui/status";
import { OUTCOMES } from "@/lib/model/flows";
import { formatRate, formatShortDate } from "@/lib/model/format";
import { isOverLimit } from "@/lib/model/ledger";
import { runLink } from "@/lib/model/links";
import type { FlowCell, FlowRow, UpdateView } from "@/lib/model/views/pipelines";
import { OUTCOME_LOOKS, UPDATE_LOOKS } from "./states";

export const CARD_ID = "flow-cell";
function toneOf({ outcome }: FlowCell, isOver: boolean): string {
  const { text, soft } = TONES[OUTCOME_LOOKS[outcome].tone];
  if (isOver) return "bg-bad-soft font-semibold text-bad";
  // Warnings are everyday, so only trouble gets a coloured ground.
  return `${text} ${["stopped", "fail", "error"].includes(outcome) ? soft : "bg-sunken/60"}`;
}

export function Cell({
  cell,
  row,
  environment,
}: {
  cell: FlowCell | undefined | null;
  row: FlowRow;
  environment?: string;
}): ReactNode {
  if (!cell) return <td>·</td>;
  const rate = cell.dropRate === null ? "" : formatRate(cell.dropRate);
  const isOver = isOverLimit(cell.dropRate, row.dropLimit);
  return (
    <td>
      <a
        href={runLink(row.dataset, cell.run, { environment })}
        aria-label={[OUTCOME_LOOKS[cell.outcome].label, rate, isOver && "over its limit"].filter(Boolean).join(", ")}
        aria-describedby={CARD_ID}
        className={toneOf(cell, isOver)}
      >
        <svg aria-hidden="true">
          <use href={`#outcome-${cell.outcome}`} />
        </svg>
        {cell.outcome === "stopped" ? "Stop" : rate}
      </a>
    </td>
  );
}

export function UpdateHead({
  update: { id, at, state, message },
  isMarked,
}: {
  update: UpdateView;
  isMarked: boolean;
}): ReactNode {
  const { Icon, label, tone } = UPDATE_LOOKS[state];
  return (
    <th
      scope="col"
      title={[`${label}: ${id}`, message].filter(Boolean).join("\n")}
      className={clsx("w-18 min-w-18 py-2 text-xs font-medium whitespace-nowrap", isMarked && "bg-accent-soft")}
    >
      <Icon role="img" aria-label={label} className={clsx("mx-auto mb-1 size-4", TONES[tone].text)} />
      {formatShortDate(at)}
      <span className="block font-normal text-muted">{at.slice(11, 16)}</span>
    </th>
  );
}

export function Legend(): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1 border-t px-4 py-2.5 text-xs text-muted">
      {OUTCOMES.map((outcome) => {
        const { Icon, label, tone } = OUTCOME_LOOKS[outcome];
        return (
          <span key={outcome} className="flex items-center gap-1">
            <span className={TONES[tone].text}>
              <Icon id={`outcome-${outcome}`} size={14} />
            </span>
            {label}
          </span>
        );
      })}
      <span className="lg:ml-auto">Percentages are drop rates, bold when over the limit. Times are UTC.</span>
    </p>
  );
}
