import type { ReactNode } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Copyable } from "@/components/ui/copyable";
import { Notice } from "@/components/ui/notice";
import type { ScheduleView } from "@/lib/model/views/schedule";

/** Why a dataset cannot be run, and what to do. */
export function ObstacleNotice({ schedule, mayEdit }: { schedule: ScheduleView; mayEdit: boolean }): ReactNode {
  const { obstacle, file, environment, version } = schedule;
  if (!obstacle) return null;
  return (
    <div className="grid gap-2">
      {version ? (
        <Notice tone="warn">{obstacle.because}</Notice>
      ) : (
        <p className="text-muted wrap-anywhere">{obstacle.because}</p>
      )}
      {obstacle.command && <Copyable text={obstacle.command} />}
      {obstacle.type === "unregistered" && file && mayEdit && (
        <div>
          <ConfirmButton
            label="Register file"
            question="Let Sluice run this file?"
            method="POST"
            path="/api/v1/schedules"
            body={{ file, environment }}
          >
            A pipeline reported <span className="font-mono text-xs text-ink wrap-anywhere">{file}</span> as this
            dataset's contract. Sluice will read its source, through any connection that it names, and publish to its
            target, on its schedule and on request.
          </ConfirmButton>
        </div>
      )}
    </div>
  );
}
