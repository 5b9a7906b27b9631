import { X } from "lucide-react";
import type { ReactNode } from "react";
import { RateChart } from "@/components/charts/rate-chart";
import { RunStrip } from "@/components/charts/run-strip";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { TimePager } from "@/components/ui/pager";
import { StateBadge } from "@/components/ui/status";
import { groupBy } from "@/lib/model/collections";
import { counted, formatCount, formatList, formatTime } from "@/lib/model/format";
import { failingShare } from "@/lib/model/ledger";
import { describeRange } from "@/lib/model/ranges";
import type { CheckView, DatasetView, RetiredCheck } from "@/lib/model/views/dataset";
import type { CheckResults } from "@/lib/model/views/runs";
import { CheckBadge } from "./checks";
import type { DatasetLinks } from "./links";
import { BrokenRows } from "./outcome";
import { RetireCheck } from "./retire-check";
import { RunbookStep } from "./runbook-step";

const STRIP_RUNS = 45;
const WORDS = { fail: "failed", error: "ended in error", warn: "warned", pass: "passed", skipped: "skipped" };

interface CheckHistoryProps {
  dataset: DatasetView;
  check: CheckView | RetiredCheck;
  charted: CheckResults;
  listed: CheckResults;
  isFirstPage: boolean;
  mayEdit: boolean;
  links: DatasetLinks;
}

function summarise({ items, next, range }: CheckResults): string {
  if (items.length === 0) return `No results ${describeRange(range)}.`;
  const counts = [...groupBy(items, ({ status }) => status)].map(
    ([status, { length }]) => `${formatCount(length)} ${WORDS[status]}`,
  );
  const sentence = `Of ${next ? "the newest " : ""}${counted(items.length, "result")} ${describeRange(range)}, ${formatList(counts, 4)}.`;
  const before = items.findIndex(({ status }) => status !== "fail" && status !== "skipped");
  const began = items.slice(0, Math.max(0, before)).findLast(({ status }) => status === "fail");
  return began ? `${sentence} It began to fail on ${formatTime(began.at)}.` : sentence;
}

export function CheckHistory({
  dataset,
  check,
  charted,
  listed,
  isFirstPage,
  mayEdit,
  links,
}: CheckHistoryProps): ReactNode {
  const { name, kind, column, action, description, runbook } = check;
  const keys = check.comparison !== null;
  const broken = keys ? "Keys that differ" : "Rows broken";
  const results = charted.items.toReversed();
  const hasRates = !keys && results.some((result) => failingShare(result) !== null);
  const traits = [kind, column && `on ${column}`, action && `${action} when broken`].filter(Boolean).join(" · ");
  return (
    <Card
      flush
      title={name}
      hint={traits}
      actions={
        <div className="flex items-center gap-2">
          <CheckBadge check={check} retired={"restorable" in check} />
          {action === "quarantine" && dataset.pending > 0 && (
            <Link href={links.queue({ reason: name })} className={buttonClass()}>
              Quarantined rows
            </Link>
          )}
          {mayEdit && <RetireCheck dataset={dataset} check={check} />}
          <Link
            href={links.here({ check: undefined, cursor: undefined })}
            aria-label="Close this check"
            className="icon-button"
          >
            <X />
          </Link>
        </div>
      }
    >
      <div className="grid gap-3 px-4 pb-3">
        {description && <p className="whitespace-pre-wrap text-muted wrap-anywhere">{description}</p>}
        <p>{summarise(charted)}</p>
        {runbook && <RunbookStep step={runbook} />}
        {hasRates && <h3 className="-mb-2 text-xs font-medium text-muted">Share of rows broken, by run</h3>}
        {hasRates ? (
          <RateChart
            label={`Share of rows that broke ${name}, by run`}
            range={charted.next ? undefined : charted.range}
            verb="broke it"
            height={180}
            series={[
              {
                name: "Rows broken",
                points: results.map((result) => ({
                  time: result.at,
                  rate: failingShare(result),
                  received: (result.passed ?? 0) + (result.failed ?? 0),
                  removed: result.failed,
                  stopped: result.stopped,
                  href: links.run(result.run),
                })),
              },
            ]}
          />
        ) : (
          <RunStrip runs={results.slice(-STRIP_RUNS).map(({ status }) => ({ status }))} />
        )}
      </div>
      {listed.items.length > 0 && (
        <DataTable
          label={`Results of ${name}`}
          rows={listed.items}
          keyOf={({ run, at }) => `${run} ${at}`}
          columns={[
            { heading: "Status", className: "w-0", cell: ({ status }) => <StateBadge state={status} /> },
            {
              heading: "Run",
              className: "wrap-anywhere",
              cell: ({ run, at, message }) => (
                <>
                  <Link href={links.run(run)} className="link @max-md:text-xs @md:tabular-nums">
                    {formatTime(at)}
                  </Link>
                  {message && <span className="text-muted"> · {message}</span>}
                </>
              ),
            },
            {
              heading: broken,
              numeric: true,
              cell: ({ passed, failed, message }) => (
                <BrokenRows passed={passed} failed={failed} message={message} keys={keys} />
              ),
            },
          ]}
        />
      )}
      <TimePager
        newest={isFirstPage ? undefined : links.here({ cursor: undefined })}
        older={listed.next ? links.here({ cursor: listed.next }) : undefined}
      />
    </Card>
  );
}
