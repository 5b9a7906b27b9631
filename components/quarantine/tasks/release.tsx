import type { ReactNode } from "react";
import { useAct } from "@/components/quarantine/actions/acting";
import { Advice } from "@/components/quarantine/advice";
import { post } from "@/components/quarantine/calls";
import { useDesk } from "@/components/quarantine/review/desk";
import { useAnswer } from "@/components/ui/use-answer";
import type { Preview } from "@/lib/model/views/quarantine-actions";
import { PreviewPanel } from "./preview";
import { type ScopedProps, TaskForm, useScope } from "./task-form";

export function ReleaseDialog(props: ScopedProps): ReactNode {
  const act = useAct();
  const { queue } = useDesk();
  const { rows, picked } = useScope(props.scope);
  const preview = useAnswer<Preview>(post(queue, "preview", picked));
  return (
    <TaskForm
      {...props}
      title={`Release ${rows}?`}
      submit="Release"
      onSubmit={() => act("release", picked, props.onClose)}
    >
      <PreviewPanel preview={preview} className="min-h-24" />
      <p className="text-muted wrap-anywhere">
        Each row is checked against the current contract. <Advice text={queue.release.because} />
      </p>
    </TaskForm>
  );
}
