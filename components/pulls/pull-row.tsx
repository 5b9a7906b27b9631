"use client";

import { LoaderCircle, Pause } from "lucide-react";
import type { ReactNode } from "react";
import { PauseButton } from "@/components/schedule/pause-button";
import { Ago } from "@/components/ui/ago";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Notice } from "@/components/ui/notice";
import { Badge, StateBadge } from "@/components/ui/status";
import { useApi } from "@/components/ui/use-api";
import { formatCount, formatList, formatTime } from "@/lib/model/format";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { PULL_SPECS } from "@/lib/model/pulls";
import type { PullView } from "@/lib/model/views/pulls";
import { EditPullDialog } from "./pull-dialog";
import { describeBrought, describeEvery, pullPath } from "./wording";

export function isActive({ state }: PullView): boolean {
  return state === "pulling" || state === "queued";
}

function StateOf({ state }: PullView): ReactNode {
  if (state === "working") return <StateBadge state="pass" label="Working" />;
  if (state === "failing") return <StateBadge state="fail" label="Failing" />;
  if (state === "paused")
    return (
      <Badge>
        <Pause />
        Paused
      </Badge>
    );
  return (
    <Badge tone="accent">
      <LoaderCircle className="animate-spin" />
      {state === "pulling" ? "Pulling" : "Queued"}
    </Badge>
  );
}

function Progress({ pull }: { pull: PullView }): ReactNode {
  const { state, workedAt, position, startAt, dueAt, brought } = pull;
  const skipped = Object.entries(brought?.skipped ?? {});
  return (
    <div className="grid gap-0.5">
      <p>
        {workedAt && (
          <>
            Last worked <Ago time={workedAt} />.{" "}
          </>
        )}
        {brought ? describeBrought(brought) : "Nothing read yet."}
      </p>
      <p className="text-xs text-muted">
        {position ? `Read up to ${formatTime(position)}` : `Starts from ${formatTime(startAt)}`}
        {dueAt && !isActive(pull) && ` · ${state === "failing" ? "tries again" : "next"} at ${dueAt.slice(11, 16)}`}
      </p>
      {skipped.map(([reason, count]) => (
        <p key={reason} className="text-xs text-muted">
          Skipped {formatCount(count)}: {reason}.
        </p>
      ))}
    </div>
  );
}

export function PullRow({ pull, teams }: { pull: PullView; teams: string[] }): ReactNode {
  const { send, busy, error } = useApi();
  const { label } = PULL_SPECS[pull.kind];
  const path = pullPath(pull);
  const settings = [
    describeEvery(pull.everyMinutes),
    pull.only.length > 0 && `only ${formatList(pull.only, 3)}`,
    pull.environment !== DEFAULT_ENVIRONMENT && `into ${pull.environment}`,
    pull.team && `alerts ${pull.team}`,
  ];
  return (
    <li
      aria-label={`${label}: ${pull.source}`}
      className="grid items-start gap-x-6 gap-y-2 border-t px-4 py-3 xl:grid-cols-[1fr_1fr_auto]"
    >
      <div className="grid min-w-0 gap-0.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          {label} <StateOf {...pull} />
        </p>
        <p className="font-mono text-xs text-muted">{pull.source}</p>
        <p className="text-xs text-muted">{settings.filter(Boolean).join(" · ")}</p>
      </div>
      <Progress pull={pull} />
      <div className="flex flex-wrap items-center gap-1 xl:w-84 xl:justify-end">
        <Button busy={busy} disabled={isActive(pull)} onClick={() => send("POST", `${path}/run`)}>
          Pull now
        </Button>
        <PauseButton path={path} isPaused={pull.paused} />
        <EditPullDialog pull={pull} teams={teams} />
        <ConfirmButton
          label="Remove"
          variant="quiet"
          question={`Stop pulling ${pull.source}?`}
          method="DELETE"
          path={path}
        >
          What it brought stays. Its checks become overdue and its lineage lapses, unless something else reports them.
        </ConfirmButton>
      </div>
      <div className="col-span-full grid gap-2 empty:hidden">
        {error && <Notice tone="bad">{error}</Notice>}
        {pull.error && (
          <Notice tone="bad">
            {pull.error}{" "}
            <span className="text-muted">
              It first failed <Ago time={pull.failingSince} />, and will go on from where it stopped.
            </span>
          </Notice>
        )}
        {pull.brought?.notes.map((note) => (
          <Notice key={note} tone="warn">
            {note}
          </Notice>
        ))}
      </div>
    </li>
  );
}
