import { CircleCheck, CircleDashed, CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { FlagBadges } from "@/components/monitors/badges";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { StateBadge } from "@/components/ui/status";
import { counted, formatCount, formatDuration, formatList, formatTime } from "@/lib/model/format";
import { needsAttention } from "@/lib/model/health/tally";
import { lineageLink } from "@/lib/model/links";
import { datasetsLink, NONE } from "@/lib/model/listing";
import type { Overview, Trouble } from "@/lib/model/views/overview";

function describeImpact({ impact, consumers }: Trouble): string {
  const unnamed = impact.consumers - consumers.length;
  const parts = [
    ...consumers,
    unnamed > 0 && counted(unnamed, "more consumer"),
    impact.datasets > 0 && counted(impact.datasets, "dataset"),
  ].filter((part) => part !== false);
  return formatList(parts, parts.length);
}

function TroubleItem({ trouble }: { trouble: Trouble }): ReactNode {
  const { name, health, healthSince, because, flags, owner } = trouble;
  const hit = describeImpact(trouble);
  return (
    <li className="grid gap-0.5 border-t px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-x-2">
        <DatasetName name={name} />
        {needsAttention(health) && <StateBadge state={health} />}
        <FlagBadges flags={flags} />
        <p className="min-w-0 text-xs text-muted wrap-anywhere max-sm:w-full sm:ml-auto">
          {needsAttention(health) && healthSince && (
            <time dateTime={healthSince} title={`Since ${formatTime(healthSince)}`}>
              {`for ${formatDuration(Date.now() - Date.parse(healthSince))} · `}
            </time>
          )}
          <Link href={datasetsLink({ owner: owner ?? NONE })} className="hover:underline">
            {owner ?? "no owner"}
          </Link>
        </p>
      </div>
      <p className="wrap-anywhere">{because}</p>
      {hit && (
        <Link href={lineageLink(name)} className="flex w-fit gap-1.5 text-xs text-muted wrap-anywhere hover:underline">
          <CornerDownRight className="mt-0.5 size-3 shrink-0" />
          {`Reaches ${hit}`}
        </Link>
      )}
    </li>
  );
}

function AllClear({ healthy, unmonitored }: Overview): ReactNode {
  if (healthy === 0) {
    return (
      <EmptyState icon={CircleDashed} title="Nothing is monitored yet" command="sluice import target/">
        No dataset has a live check. Import test results or a pipeline's event log.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} title="Nothing needs attention">
      Every monitored dataset is healthy.{" "}
      {unmonitored > 0 && (
        <Link href={datasetsLink({ health: "unmonitored", sort: "impact" })} className="link">
          {counted(unmonitored, "dataset has", "datasets have")} never been checked.
        </Link>
      )}
    </EmptyState>
  );
}

export function AttentionCard({ overview, className }: { overview: Overview; className?: string }): ReactNode {
  const total = overview.needingAttention;
  const all = (
    <MoreLink href={datasetsLink({ health: "attention", sort: "impact" })}>{`All ${formatCount(total)}`}</MoreLink>
  );
  return (
    <Card
      title="Needs attention"
      hint={total > 1 && "Most downstream first"}
      actions={total > 0 && all}
      flush
      className={className}
    >
      {total === 0 ? (
        <AllClear {...overview} />
      ) : (
        <ol>
          {overview.attention.map((trouble) => (
            <TroubleItem key={trouble.name} trouble={trouble} />
          ))}
        </ol>
      )}
    </Card>
  );
}
