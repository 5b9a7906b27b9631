import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Badge, StateIcon } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import type { StreamView } from "@/lib/model/views/streams";

const ROWS_SHOWN = 6;

function More({ children }: { children: ReactNode }): ReactNode {
  return <p className="border-t px-4 py-2 text-xs text-muted">{children}</p>;
}

export function FailureTable({ stream, links }: { stream: StreamView; links: DatasetLinks }): ReactNode {
  const { totals, statuses, estimated } = stream;
  const about = estimated ? "≈ " : "";
  const hidden = totals.failures.length - ROWS_SHOWN;
  return (
    <div className="min-w-0">
      <Table label="Failures by expectation">
        <thead>
          <tr>
            <th>Expectation</th>
            <th className="numeric">Failed</th>
            <th className="numeric">Rate</th>
          </tr>
        </thead>
        <tbody>
          {totals.failures.slice(0, ROWS_SHOWN).map(({ check, failed, rate }) => (
            <tr key={check}>
              <td>
                <Link href={links.check(check)} className="flex items-center gap-1.5 wrap-anywhere hover:underline">
                  <StateIcon state={statuses.find((each) => each.check === check)?.status ?? "pass"} />
                  {check}
                </Link>
              </td>
              <td className="numeric">{about + formatCount(failed)}</td>
              <td className="numeric">{about + formatRate(rate)}</td>
            </tr>
          ))}
          {totals.failures.length === 0 && (
            <tr>
              <td colSpan={3} className="text-muted">
                None failed in this range.
              </td>
            </tr>
          )}
        </tbody>
      </Table>
      {hidden > 0 && <More>And {counted(hidden, "more expectation")} with fewer failures.</More>}
    </div>
  );
}

export function PartitionTable({ stream: { partitions, watchers } }: { stream: StreamView }): ReactNode {
  const worst = partitions.toSorted((a, b) => b.lag - a.lag).slice(0, ROWS_SHOWN);
  const hidden = partitions.length - worst.length;
  return (
    <div className="min-w-0">
      <Table label="Partitions">
        <thead>
          <tr>
            <th>Partition</th>
            <th className="numeric">Next offset</th>
            <th className="numeric">Lag</th>
          </tr>
        </thead>
        <tbody>
          {partitions
            .filter((each) => worst.includes(each))
            .map(({ partition, next, lag, watcher }) => (
              <tr key={partition}>
                <td>
                  <span className="flex items-center gap-2">
                    {partition}
                    {watcher === null && watchers.length > 0 && <Badge tone="warn">Not read</Badge>}
                  </span>
                </td>
                <td className="numeric">{formatCount(next)}</td>
                <td className="numeric">{formatCount(lag)}</td>
              </tr>
            ))}
        </tbody>
      </Table>
      {hidden > 0 && <More>And {counted(hidden, "more partition")}, with no more lag than these.</More>}
    </div>
  );
}

export function WatcherTable({ stream: { watchers } }: { stream: StreamView }): ReactNode {
  return (
    <Table label="Watchers">
      <thead>
        <tr>
          <th>Watcher</th>
          <th>Partitions</th>
          <th>Started</th>
        </tr>
      </thead>
      <tbody>
        {watchers.map(({ name, since, partitions, isSuperseded, problem }) => (
          <tr key={name + since}>
            <td className="wrap-anywhere">{name}</td>
            <td>
              {problem ? (
                <Badge tone="bad">Cannot read</Badge>
              ) : isSuperseded ? (
                <Badge>Older contract</Badge>
              ) : partitions.length > ROWS_SHOWN ? (
                `${partitions.length} of them`
              ) : (
                partitions.join(", ") || <Badge>Standing by</Badge>
              )}
            </td>
            <td>
              <Ago time={since} />
            </td>
          </tr>
        ))}
        {watchers.length === 0 && (
          <tr>
            <td colSpan={3} className="text-muted">
              None is running.
            </td>
          </tr>
        )}
      </tbody>
    </Table>
  );
}
