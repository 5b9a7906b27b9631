"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, type MouseEvent, type ReactNode, type SyntheticEvent, useMemo, useState } from "react";
import { TONES } from "@/components/ui/status";
import { OUTCOMES } from "@/lib/model/flows";
import { formatRate, formatShortDate } from "@/lib/model/format";
import { isOverLimit } from "@/lib/model/ledger";
import { datasetLink, runLink } from "@/lib/model/links";
import type { FlowCell, FlowRow, UpdateView } from "@/lib/model/views/pipelines";
import { CellCard } from "./cell-card";
import { OUTCOME_LOOKS, UPDATE_LOOKS } from "./states";

const CARD_ID = "flow-cell";
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Hundreds of cells share their styles from here, and their icons with the legend, to keep the page light. */
const CELLS =
  "[&_td]:p-0.5 [&_td]:text-center [&_td]:text-faint [&_td_a]:flex [&_td_a]:h-8 [&_td_a]:items-center [&_td_a]:justify-center [&_td_a]:gap-1 [&_td_a]:rounded [&_td_a]:px-1 [&_td_a]:text-xs [&_td_a]:tabular-nums [&_td_a]:ring-current [&_td_a:hover]:ring-1 [&_td_svg]:size-3.5 [&_td_svg]:shrink-0";
const FLOW_HEADS = "sticky left-0 z-10 bg-surface px-4 py-1 text-left font-normal";

function toneOf({ outcome }: FlowCell, isOver: boolean): string {
  const { text, soft } = TONES[OUTCOME_LOOKS[outcome].tone];
  if (isOver) return "bg-bad-soft font-semibold text-bad";
  // Warnings are everyday, so only trouble gets a coloured ground.
  return `${text} ${["stopped", "fail", "error"].includes(outcome) ? soft : "bg-sunken/60"}`;
}

function Cell({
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

function UpdateHead({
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

function Legend(): ReactNode {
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

function placeOf({ target }: SyntheticEvent): { link: HTMLAnchorElement; row: number; column: number } | undefined {
  const link = (target as Element).closest("a");
  const cell = link?.closest("td");
  const row = link?.closest("tr");
  return link && cell && row ? { link, row: row.sectionRowIndex, column: cell.cellIndex - 1 } : undefined;
}

/** Arrow keys go to the next cell that has a run. */
function moveFocus(event: KeyboardEvent<HTMLTableSectionElement>): void {
  const [from, move] = [placeOf(event), MOVES[event.key]];
  if (!from || !move || event.altKey) return;
  event.preventDefault();
  for (let step = 1; ; step++) {
    const cell =
      event.currentTarget.rows[from.row + move[0] * step]?.querySelectorAll("td")[from.column + move[1] * step];
    const link = cell?.querySelector("a");
    link?.focus();
    if (!cell || link) return;
  }
}

function scrollToNewest(element: HTMLElement | null): void {
  element?.scrollTo({ left: element.scrollWidth });
}

export function FlowGrid({
  updates,
  rows,
  marked,
  environment,
}: {
  updates: UpdateView[];
  rows: FlowRow[];
  marked?: string;
  environment?: string;
}): ReactNode {
  const router = useRouter();
  const [pointed, setPointed] = useState<{ row: number; column: number; rect: DOMRect }>();
  const pointedRow = pointed && rows[pointed.row];
  const cell = pointed && pointedRow?.cells[pointed.column];
  const update = pointed && updates[pointed.column];

  function point(event: SyntheticEvent): void {
    const place = placeOf(event);
    setPointed(place && { ...place, rect: place.link.getBoundingClientRect() });
  }

  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.push(link.href);
  }

  const body = useMemo(
    () =>
      rows.map((row) => (
        <tr key={`${row.flow} ${row.dataset}`}>
          <th scope="row" className={FLOW_HEADS}>
            <a
              href={datasetLink(row.dataset, { environment })}
              title={row.dataset}
              className="block w-24 min-w-full *:block *:truncate hover:underline sm:w-44"
            >
              <b className="font-medium">{row.flow ?? row.dataset}</b>
              {row.flow && row.flow !== row.dataset && <small className="text-xs text-muted">{row.dataset}</small>}
            </a>
          </th>
          {updates.map(({ id }, column) => (
            <Cell key={id} cell={row.cells[column]} row={row} environment={environment} />
          ))}
        </tr>
      )),
    [rows, updates, environment],
  );

  return (
    <>
      <div ref={scrollToNewest} className="scroll-pl-32 overflow-x-auto pb-2 sm:scroll-pl-52">
        <table aria-label="Updates by flows" className={clsx("w-full [&_tr>:last-child]:pr-2", CELLS)}>
          <thead>
            <tr>
              <th scope="col" className={clsx(FLOW_HEADS, "pb-2 align-bottom text-xs text-muted")}>
                Flows, worst first
              </th>
              {updates.map((each) => (
                <UpdateHead key={each.id} update={each} isMarked={each.id === marked} />
              ))}
            </tr>
          </thead>
          <tbody
            onPointerOver={point}
            onFocus={point}
            onPointerLeave={() => setPointed(undefined)}
            onBlur={() => setPointed(undefined)}
            onKeyDown={moveFocus}
            onClick={follow}
          >
            {body}
          </tbody>
        </table>
      </div>
      {rows.length > 0 && <Legend />}
      {pointedRow && cell && update && (
        <CellCard id={CARD_ID} cell={cell} update={update} dropLimit={pointedRow.dropLimit} beside={pointed.rect} />
      )}
    </>
  );
}
