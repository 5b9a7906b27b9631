import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { RunStrip } from "@/components/charts/run-strip";
import { Ago } from "@/components/ui/ago";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Stat, StatRow } from "@/components/ui/stat";
import { STATES, StateIcon } from "@/components/ui/status";
import { counted, formatCount, formatDuration, formatRate, formatTime } from "@/lib/model/format";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { RunView } from "@/lib/model/views/runs";
import { firstStep } from "./first-step";
import type { DatasetLinks } from "./links";
import { RunbookStep } from "./runbook-step";

interface VerdictProps {
  dataset: DatasetView;
  /** The newest, newest first. */
  runs: RunView[];
  links: DatasetLinks;
}

function describeChecks({ checks }: DatasetView): string {
  const states = checks.map(({ status, overdue }) =>
    overdue && status !== "fail" && status !== "error" ? "overdue" : status,
  );
  const words = { fail: "failing", error: "in error", overdue: "overdue", warn: "with warnings" };
  return Object.entries(words)
    .flatMap(([state, word]) => {
      const { length } = states.filter((each) => each === state);
      return length > 0 ? `${formatCount(length)} ${word}` : [];
    })
    .join(", ");
}

function Figures({ dataset, runs, links }: VerdictProps): ReactNode {
  const { dropRate, usualRate, dropLimit, pending, oldestPendingAt, checks } = dataset;
  const passing = checks.filter(({ status, overdue }) => status === "pass" && !overdue).length;
  const counting = runs.find(({ rows, stopped, replaced }) => rows?.received && !stopped && !replaced);
  return (
    <div className="border-t p-4">
      <StatRow>
        <Stat
          label="Checks passing"
          value={<a href="#checks">{`${formatCount(passing)} of ${formatCount(checks.length)}`}</a>}
        >
          {describeChecks(dataset)}
        </Stat>
        <Stat
          label="Latest drop rate"
          value={counting ? <Link href={links.run(counting.id)}>{formatRate(dropRate)}</Link> : formatRate(dropRate)}
        >
          {dropRate === null
            ? "No counts of removed rows"
            : `Limit ${formatRate(dropLimit ?? DEFAULT_DROP_LIMIT)}${usualRate === null ? "" : `, usually ${formatRate(usualRate)}`}`}
        </Stat>
        <Stat label="Rows in quarantine" value={<Link href={links.queue()}>{formatCount(pending)}</Link>}>
          {oldestPendingAt && (
            <>
              Oldest <Ago time={oldestPendingAt} />
            </>
          )}
        </Stat>
        <Stat
          label="Recent runs"
          value={
            <Link href={links.page({ tab: "runs" })} className="flex h-8 items-center">
              <RunStrip runs={runs.toReversed()} />
            </Link>
          }
        >
          {runs.length === 1 ? "Its only run" : `The last ${counted(runs.length, "run")}`}
        </Stat>
      </StatRow>
    </div>
  );
}

/** What is wrong, since when, and what to do first. */
export function Verdict({ dataset, runs, links }: VerdictProps): ReactNode {
  const { health, healthSince, because, runbook } = dataset;
  const step = firstStep(dataset, runs, links);
  return (
    <section aria-label="Health" className="flex min-w-0 flex-col rounded-lg border bg-surface">
      <div className="flex flex-1 gap-3 p-4">
        <StateIcon state={health} className="mt-0.5 size-5" />
        <div className="grid min-w-0 grid-cols-1 content-start justify-items-start gap-1">
          <h2 className="flex flex-wrap items-baseline gap-x-2 text-base font-semibold">
            {STATES[health].label}
            {healthSince && ` for ${formatDuration(Date.now() - Date.parse(healthSince))}`}{" "}
            {healthSince && (
              <Link
                href={links.day(healthSince.slice(0, 10))}
                className="text-sm font-normal text-muted hover:underline"
              >
                since {formatTime(healthSince)}
              </Link>
            )}
          </h2>
          <p className="wrap-anywhere">
            {because ?? "No live check has reported on it, so nothing is known of its data."}
          </p>
          {dataset.faults.some(({ type }) => type === "drift") && (
            <Link href={links.page({ tab: "profile" })} className="link">
              See what drifted
            </Link>
          )}
          {runbook && <RunbookStep {...runbook} className="mt-1" />}
          {step && (
            <Link href={step.href} className={`${buttonClass("primary")} mt-2 h-auto! min-h-control max-w-full py-1`}>
              <span className="whitespace-normal wrap-anywhere">{step.label}</span>
              <ArrowRight className="shrink-0" />
            </Link>
          )}
        </div>
      </div>
      {runs.length > 0 && <Figures dataset={dataset} runs={runs} links={links} />}
    </section>
  );
}
