"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { type MouseEvent, type ReactNode, type SyntheticEvent, useMemo, useState } from "react";
import { datasetLink } from "@/lib/model/links";
import type { FlowRow, UpdateView } from "@/lib/model/views/pipelines";
import { CellCard } from "./cell-card";
import { CARD_ID, Cell, Legend, UpdateHead } from "./grid-cells";
import { moveFocus, placeOf } from "./grid-focus";

/** Hundreds of cells share their styles from here, and their icons with the legend, to keep the page light. */
const CELLS =
  "[&_td]:p-0.5 [&_td]:text-center [&_td]:text-faint [&_td_a]:flex [&_td_a]:h-8 [&_td_a]:items-center [&_td_a]:justify-center [&_td_a]:gap-1 [&_td_a]:rounded [&_td_a]:px-1 [&_td_a]:text-xs [&_td_a]:tabular-nums [&_td_a]:ring-current [&_td_a:hover]:ring-1 [&_td_svg]:size-3.5 [&_td_svg]:shrink-0";
const FLOW_HEADS = "sticky left-0 z-10 shadow-[1px_0_var(--color-line)] bg-surface px-4 py-1 text-left font-normal";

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
              className="block w-40 min-w-full *:block *:truncate hover:underline sm:w-44"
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
      <div ref={scrollToNewest} className="scroll-pl-48 overflow-x-auto pb-2 sm:scroll-pl-52">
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
