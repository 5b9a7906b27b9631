// biome-ignore-all lint/a11y/useAriaPropsSupportedByRole: within a grid, a td is a gridcell
import { Eye, EyeOff, Lock, MessageSquare, PanelRightOpen } from "lucide-react";
import { memo, type ReactNode } from "react";
import { RowStateBadge } from "@/components/quarantine/states";
import { ownValue, Value } from "@/components/quarantine/value";
import { Ago } from "@/components/ui/ago";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { RowView, ShownColumn } from "@/lib/model/views/quarantine-rows";
import { COLUMNS_SHOWN, type Fact, type Layout, LEADING_COLUMNS } from "./layout";

interface LineProps {
  layout: Layout;
  /** The first of the columns shown. */
  start: number;
  /** The cursor's column, if it is in this row. */
  cursor: number | undefined;
}

/** The grid finds a cell by its column's index. Only the cursor's is a stop for Tab. */
function cellProps(column: number, cursor: number | undefined): { "aria-colindex": number; tabIndex: number } {
  return { "aria-colindex": column + 1, tabIndex: column === cursor ? 0 : -1 };
}

function shownColumns({ layout, start }: LineProps): [ShownColumn, number][] {
  return layout.columns
    .slice(start, start + COLUMNS_SHOWN)
    .map((column, index) => [column, LEADING_COLUMNS + start + index]);
}

function factColumns({ layout: { facts, width } }: LineProps): [Fact, number][] {
  return facts.map((fact, index) => [fact, width - facts.length + index]);
}

function Checkbox({ label, checked }: { label: string; checked: boolean }): ReactNode {
  return (
    <input
      type="checkbox"
      readOnly
      tabIndex={-1}
      aria-label={label}
      checked={checked}
      className="pointer-events-none block size-3.5 accent-accent"
    />
  );
}

export function GridHeading({ selected, ...line }: LineProps & { selected: boolean }): ReactNode {
  const { cursor } = line;
  return (
    <tr data-row={-1}>
      <th scope="col" {...cellProps(0, cursor)}>
        <span className="sr-only">Selected</span>
        <Checkbox label="Select the rows on this page" checked={selected} />
      </th>
      <th scope="col" {...cellProps(1, cursor)}>
        Broke
      </th>
      {shownColumns(line).map(([{ name, masked, revealed }, index]) => {
        const Icon = masked ? Lock : revealed ? Eye : EyeOff;
        const verb = masked || revealed ? "Clear" : "Mask";
        return (
          <th key={name} scope="col" {...cellProps(index, cursor)}>
            <span className="group flex items-center gap-0.5 font-mono">
              <span className="truncate">{name}</span>
              <button
                type="button"
                tabIndex={-1}
                aria-label={`${verb} ${name}`}
                title={`${verb} ${name}`}
                className={`-my-1 shrink-0 p-1.5 hover:text-ink ${verb === "Mask" ? "opacity-0 group-hover:opacity-100" : ""}`}
              >
                <Icon className="size-3" />
              </button>
            </span>
          </th>
        );
      })}
      {factColumns(line).map(([fact, index]) => (
        <th key={fact} scope="col" {...cellProps(index, cursor)}>
          {fact}
        </th>
      ))}
    </tr>
  );
}

function CellValue({ row, column: { name, masked } }: { row: RowView; column: ShownColumn }): ReactNode {
  const value = <Value value={ownValue(row.values, name) ?? null} />;
  const original = ownValue(row.original, name);
  // A malformed line has no columns until someone types them, and no other row has a line.
  if (original === undefined && row.malformed !== (name === MALFORMED_TEXT)) return null;
  if (original !== undefined) {
    return (
      <>
        {row.atFault.includes(name) ? (
          <mark title="Repaired, and still at fault">{value}</mark>
        ) : (
          <ins title="Repaired">{value}</ins>
        )}{" "}
        {!masked && !row.malformed && (
          <del title="As it arrived">
            <Value value={original} />
          </del>
        )}
      </>
    );
  }
  return row.offending.includes(name) ? <mark title="At fault">{value}</mark> : value;
}

const FACTS: Record<Fact, (row: RowView) => ReactNode> = {
  State: ({ state }) => <RowStateBadge state={state} />,
  Assignee: ({ assignee }) => assignee,
  Origin: ({ origin }) => origin,
  Arrived: ({ at }) => <Ago time={at} />,
};

interface GridRowProps extends LineProps {
  row: RowView;
  index: number;
  selected: boolean;
}

/** It has no handlers, so a move of the cursor draws only two rows again. */
export const GridRow = memo(function GridRow({ row, index, selected, ...line }: GridRowProps): ReactNode {
  const { cursor, layout } = line;
  const atFault = layout.columns.find(({ name }) => name === row.offending[0]);
  return (
    <tr data-row={index} aria-selected={selected}>
      <td {...cellProps(0, cursor)}>
        <Checkbox label={`Select row ${row.origin ?? row.id}`} checked={selected} />
      </td>
      <td {...cellProps(1, cursor)}>
        <button
          type="button"
          tabIndex={-1}
          title="Open the row"
          className="flex h-6 max-w-full items-center gap-1.5 hover:underline [&_svg]:size-3.5 [&_svg]:shrink-0 [&_svg]:text-muted"
        >
          <PanelRightOpen />
          <span className="truncate">{row.reasons.join(", ")}</span>
          {row.comments > 0 && <MessageSquare role="img" aria-label="Has comments" />}
          {/* On a phone its own column is off the screen. */}
          {atFault && (
            <span aria-hidden className="truncate font-mono text-xs sm:hidden">
              <CellValue row={row} column={atFault} />
            </span>
          )}
        </button>
      </td>
      {shownColumns(line).map(([column, at]) => (
        <td
          key={column.name}
          {...cellProps(at, cursor)}
          className={column.masked ? "font-mono text-xs text-muted" : "font-mono text-xs"}
        >
          <CellValue row={row} column={column} />
        </td>
      ))}
      {factColumns(line).map(([fact, at]) => (
        <td key={fact} {...cellProps(at, cursor)} className="text-muted">
          {FACTS[fact](row)}
        </td>
      ))}
    </tr>
  );
});
