import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { VersionLink } from "@/components/contract/version-link";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { formatCount } from "@/lib/model/format";
import { datasetLink, type Query } from "@/lib/model/links";
import { isClearable } from "@/lib/model/mask-rules";
import type { QueuePageQuery, QueueView, Rows } from "@/lib/model/views/quarantine";
import { ColumnHeading } from "./column-heading";

const COLUMNS_SHOWN = 20;
const LONGEST_VALUE = 200;

function Value({ value }: { value: string | null }): ReactNode {
  if (!value) return <i className="font-sans text-muted">{value === null ? "null" : "empty"}</i>;
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
}

interface RowTableProps {
  queue: QueueView;
  rows: Rows;
  query: QueuePageQuery;
  linkTo(changes: Query): string;
}

export function RowTable({ queue: { dataset, environment }, rows, query, linkTo }: RowTableProps): ReactNode {
  // The offending columns come first, so that they show without scrolling however wide the row is.
  const offending = new Set(rows.items.flatMap((row) => row.offending));
  const all = rows.columns.toSorted((a, b) => Number(offending.has(b.name)) - Number(offending.has(a.name)));
  const start = query.columnsFrom && query.columnsFrom < all.length ? query.columnsFrom : 0;
  const columns = all.slice(start, start + COLUMNS_SHOWN);
  const hasContracts = rows.items.some(({ contract }) => contract);
  const end = start + columns.length;
  const columnsLink = (label: string, from: number): ReactNode => (
    <Link href={linkTo({ cursor: query.cursor, columnsFrom: from > 0 && from })} scroll={false} className="link">
      {label}
    </Link>
  );
  return (
    <>
      {columns.length < all.length && (
        <p className="flex gap-3 px-4 pb-1 text-xs text-muted">
          {`Columns ${formatCount(start + 1)} to ${formatCount(end)} of ${formatCount(all.length)}`}
          {start > 0 && columnsLink("Previous columns", start - COLUMNS_SHOWN)}
          {end < all.length && columnsLink("Next columns", end)}
        </p>
      )}
      <Table
        label="Quarantined rows"
        className="whitespace-nowrap [&_mark]:rounded [&_mark]:bg-bad-soft [&_mark]:px-1 [&_mark]:py-0.5 [&_mark]:text-bad [&_mark]:ring-1 [&_mark]:ring-bad/40"
      >
        <thead>
          <tr>
            <th>Broke</th>
            {columns.map(({ name, masked }) => (
              <th key={name}>
                {isClearable(name) ? (
                  <ColumnHeading dataset={dataset} environment={environment} column={name} masked={masked} />
                ) : (
                  <span title="Always masked" className="flex items-center gap-1.5 font-mono">
                    <span className="max-w-56 truncate">{name}</span>
                    <Lock className="size-3" />
                  </span>
                )}
              </th>
            ))}
            <th>Origin</th>
            <th>Run</th>
            {hasContracts && <th>Contract</th>}
            <th className="numeric">Arrived</th>
          </tr>
        </thead>
        <tbody>
          {rows.items.map(({ id, reasons, origin, run, contract, at, values, offending }) => (
            <tr key={id}>
              <td className="max-w-64 truncate">{reasons.join(", ")}</td>
              {columns.map(({ name, masked }) => {
                const value = <Value value={values[name] ?? null} />;
                return (
                  <td
                    key={name}
                    className={masked ? "font-mono text-xs text-muted" : "font-mono text-xs whitespace-pre"}
                  >
                    {offending.includes(name) ? <mark>{value}</mark> : value}
                  </td>
                );
              })}
              <td className="text-muted">{origin}</td>
              <td className="max-w-48 truncate">
                <Link
                  href={datasetLink(dataset, { environment: query.environment, tab: "runs", run })}
                  className="link"
                >
                  {run}
                </Link>
              </td>
              {hasContracts && (
                <td className="max-w-40 truncate">
                  {contract && (
                    <VersionLink
                      version={contract}
                      href={datasetLink(dataset, {
                        environment: query.environment,
                        tab: "contract",
                        version: contract,
                      })}
                    />
                  )}
                </td>
              )}
              <td className="numeric text-muted">
                <Ago time={at} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </>
  );
}
