import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { Key, ReactNode } from "react";
import { Link } from "./link";
import { Table } from "./table";

/** For a cell with no value. */
export const NOTHING = <span className="text-muted">–</span>;

// By the table's own width, since the sidebar and the cards beside it leave the same window more or less room.
const HIDDEN_BELOW = {
  md: "@max-md:hidden",
  "2xl": "@max-2xl:hidden",
  "4xl": "@max-4xl:hidden",
  "5xl": "@max-5xl:hidden",
};

export interface Column<Row> {
  heading: string;
  /** Only screen readers get the heading. */
  unlabelled?: boolean;
  cell(row: Row): ReactNode;
  numeric?: boolean;
  /** The least width of the table at which the column is shown. */
  from?: keyof typeof HIDDEN_BELOW;
  /** For its cells. */
  className?: string;
  /** `order` is set on the column that the table is sorted by. */
  sort?: { href: string; order: "asc" | "desc" | false };
}

interface DataTableProps<Row> {
  label: string;
  rows: readonly Row[];
  keyOf(row: Row, index: number): Key;
  /** One that is false is left out. */
  columns: (Column<Row> | false)[];
  rowClass?(row: Row): string | false;
  /** Said in place of rows. */
  empty?: string;
  className?: string;
}

/** For the row that is open elsewhere on the page. */
export const CHOSEN_ROW = "bg-accent-soft";

function layoutOf<Row>({ numeric, from }: Column<Row>): string | undefined {
  return clsx(numeric && "numeric", from && HIDDEN_BELOW[from]) || undefined;
}

function Heading<Row>({ column }: { column: Column<Row> }): ReactNode {
  const { heading, unlabelled, sort } = column;
  const Arrow = sort?.order === "asc" ? ArrowUp : ArrowDown;
  return (
    <th scope="col" aria-sort={sort?.order ? `${sort.order}ending` : undefined} className={layoutOf(column)}>
      {sort ? (
        <Link
          href={sort.href}
          scroll={false}
          className={clsx("-my-1 inline-flex items-center gap-1 py-1 hover:text-ink", sort.order && "text-ink")}
        >
          {heading}
          {sort.order && <Arrow className="size-3" />}
        </Link>
      ) : unlabelled ? (
        <span className="sr-only">{heading}</span>
      ) : (
        heading
      )}
    </th>
  );
}

/** A table whose rows are all alike, with each column's heading, alignment and content stated in one place. */
export function DataTable<Row>({ rows, keyOf, columns, rowClass, empty, ...table }: DataTableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  const classes = shown.map((column) => clsx(layoutOf(column), column.className) || undefined);
  return (
    <Table {...table}>
      <thead>
        <tr>
          {shown.map((column, index) => (
            <Heading key={index} column={column} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          <tr key={keyOf(row, position)} className={rowClass?.(row) || undefined}>
            {shown.map(({ cell }, index) => (
              <td key={index} className={classes[index]}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
        {empty && rows.length === 0 && (
          <tr>
            <td colSpan={shown.length} className="text-muted">
              {empty}
            </td>
          </tr>
        )}
      </tbody>
    </Table>
  );
}
