import type { ReactNode } from "react";
import { Select } from "@/components/ui/field";
import { formatCount } from "@/lib/model/format";
import type { ShownColumn } from "@/lib/model/views/quarantine-rows";
import { COLUMNS_SHOWN } from "./layout";

interface ColumnWindowProps {
  columns: ShownColumn[];
  start: number;
  onShow(column: number): void;
}

/** Moves along a table that is too wide to show at once. */
export function ColumnWindow({ columns, start, onShow }: ColumnWindowProps): ReactNode {
  if (columns.length <= COLUMNS_SHOWN) return null;
  const end = Math.min(start + COLUMNS_SHOWN, columns.length);
  const step = (label: string, to: number): ReactNode => (
    <button
      type="button"
      disabled={to < 0 || to >= columns.length}
      onClick={() => onShow(to)}
      className="link min-h-6 disabled:opacity-50"
    >
      {label}
    </button>
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 border-t px-4 py-1.5 text-xs text-muted">
      {`Columns ${formatCount(start + 1)} to ${formatCount(end)} of ${formatCount(columns.length)}`}
      {step("Previous columns", start - COLUMNS_SHOWN)}
      {step("Next columns", end)}
      <Select
        aria-label="Go to a column"
        value=""
        onChange={({ target }) => onShow(Number(target.value))}
        className="h-7! max-w-40"
      >
        <option value="">Go to a column</option>
        {columns.map(({ name }, index) => (
          <option key={name} value={index}>
            {name}
          </option>
        ))}
      </Select>
    </div>
  );
}
