import type { ReactNode } from "react";
import { VersionLink } from "@/components/contract/version-link";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Copyable } from "@/components/ui/copyable";
import { Notice } from "@/components/ui/notice";
import { formatDuration, formatList, formatTime } from "@/lib/model/format";
import { formatLocalTime } from "@/lib/model/local-time";
import type { ScheduleView } from "@/lib/model/views/schedule";
import { ObstacleNotice } from "./obstacle";
import { apiPathOf } from "./paths";
import { PauseButton } from "./pause-button";
import { TaskTable } from "./task-table";

interface ScheduleCardProps {
  schedule: ScheduleView;
  mayEdit: boolean;
  links: DatasetLinks;
}

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="mb-0.5 text-xs text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}

function NextRuns({ next, timezone }: { next: string[]; timezone: string }): ReactNode {
  if (next.length === 0) return <span className="text-muted">None</span>;
  return next.map((time, index) => (
    <p key={time} className={index === 0 ? "tabular-nums" : "text-xs text-muted tabular-nums"}>
      <time dateTime={time} title={formatTime(time)} className={index === 0 ? "font-medium" : undefined}>
        {formatLocalTime(time, timezone)}
      </time>
      {index === 0 && <span className="text-muted">{` · in ${formatDuration(Date.parse(time) - Date.now())}`}</span>}
    </p>
  ));
}

function Facts({ schedule, links }: Omit<ScheduleCardProps, "mayEdit">): ReactNode {
  const { timetable, next, file, version, table, runners } = schedule;
  const nameStart = file?.search(/[^/\\]*$/);
  return (
    <dl className="grid gap-x-8 gap-y-3 md:auto-cols-fr md:grid-flow-col">
      <Fact label="Runs">
        <p className="font-medium">{timetable?.words ?? "On request only"}</p>
        <p className="text-xs text-muted">
          {timetable ? (
            <>
              <code className="font-mono">{timetable.cron}</code> · {timetable.timezone}
            </>
          ) : (
            <>
              For a nightly run, add <code className="font-mono whitespace-nowrap">schedule: "30 2 * * *"</code> to the
              file.
            </>
          )}
        </p>
      </Fact>
      {timetable && (
        <Fact label="Next">
          <NextRuns next={next} timezone={timetable.timezone} />
        </Fact>
      )}
      {table && (
        <Fact label="Table">
          <p className="font-medium">{table.name}</p>
          <p className="text-xs text-muted">
            On {table.connection}
            {table.incremental && ` · new rows only, by ${table.incremental}`}
          </p>
        </Fact>
      )}
      <Fact label="File">
        <p className="font-medium">{file?.slice(nameStart)}</p>
        <p className="text-xs text-muted">{file?.slice(0, nameStart)}</p>
        {version && (
          <p className="text-xs text-muted">
            Version <VersionLink version={version} href={links.contract(version)} />
            {runners.length > 0 && ` · run by ${formatList(runners)}`}
          </p>
        )}
      </Fact>
    </dl>
  );
}

export function ScheduleCard({ schedule, mayEdit, links }: ScheduleCardProps): ReactNode {
  const { version, newestVersion, notice, obstacle, stranding, paused, tasks } = schedule;
  const path = apiPathOf(schedule, "/schedule");
  return (
    <Card
      flush
      title="Schedule"
      hint={!version && obstacle && "This dataset is not scheduled."}
      actions={
        mayEdit &&
        version && (
          <div className="flex flex-wrap items-center gap-2">
            <ConfirmButton
              label="Unregister"
              question="Stop running this file?"
              variant="quiet"
              method="DELETE"
              path={path}
            >
              Sluice will no longer run it, and cancels what is running. Its runs and its contract's history stay.
            </ConfirmButton>
            <PauseButton path={path} isPaused={paused !== null} />
          </div>
        )
      }
    >
      <div className="grid gap-3 px-4 pb-4">
        <ObstacleNotice schedule={schedule} mayEdit={mayEdit} />
        {stranding && !obstacle && (
          <div className="grid gap-2">
            <Notice tone="warn">{stranding.because}</Notice>
            <Copyable text={stranding.command} />
          </div>
        )}
        {paused && (
          <Notice tone="warn">
            Paused by {paused.by} <Ago time={paused.at} />. Only an editor can run it until it is resumed.
          </Notice>
        )}
        {version && newestVersion && version !== newestVersion && !obstacle && (
          <Notice>
            The contract's newest version, <VersionLink version={newestVersion} href={links.contract(newestVersion)} />,
            is not what the file holds. Sluice runs the file, so change that to have the new version run.
          </Notice>
        )}
        {notice && <Notice tone="warn">{notice}</Notice>}
        {(version || !obstacle) && <Facts schedule={schedule} links={links} />}
      </div>
      {tasks.length > 0 && <TaskTable tasks={tasks} links={links} />}
    </Card>
  );
}
