// The tasks on rows that ask for one thing at most.
import type { ReactNode } from "react";
import { useAct } from "@/components/quarantine/actions/acting";
import { post } from "@/components/quarantine/calls";
import { useDesk } from "@/components/quarantine/review/desk";
import { requestApi } from "@/components/ui/call-api";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { counted, formatList } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type ScopedProps, TaskForm, useScope } from "./task-form";

export function DiscardDialog(props: ScopedProps): ReactNode {
  const act = useAct();
  const { rows, picked } = useScope(props.scope);
  const { retentionDays } = useDesk().queue;
  return (
    <TaskForm
      {...props}
      title={`Discard ${rows}?`}
      submit="Discard"
      variant="danger"
      onSubmit={(fields) => act("discard", { ...picked, reason: fields.get("reason") }, props.onClose)}
    >
      <Field
        label="Reason"
        hint={`This cannot be undone. The ledger keeps the count, and the values are erased after ${counted(retentionDays, "day")}. Keep personal data out of the reason.`}
      >
        <Input name="reason" required autoComplete="off" maxLength={LIMITS.nameLength} />
      </Field>
    </TaskForm>
  );
}

export function AssigneeOptions(): ReactNode {
  const { assignees, me } = useDesk().queue;
  return (
    <>
      <option value="">Nobody</option>
      {assignees.map(({ email, name }) => (
        <option key={email} value={email}>
          {name} ({email === me ? "you" : email})
        </option>
      ))}
    </>
  );
}

export function AssignDialog(props: ScopedProps): ReactNode {
  const act = useAct();
  const { rows, picked } = useScope(props.scope);
  const { me } = useDesk().queue;
  return (
    <TaskForm
      {...props}
      title={`Assign ${rows}`}
      submit="Assign"
      onSubmit={(fields) => act("assign", { ...picked, assignee: fields.get("assignee") || null }, props.onClose)}
    >
      <Field label="Assignee" hint="Only people who may see these rows are offered.">
        <Select name="assignee" defaultValue={me ?? ""}>
          <AssigneeOptions />
        </Select>
      </Field>
    </TaskForm>
  );
}

export function CommentField(): ReactNode {
  return (
    <Field label="Comment" hint="Comments are not masked, so keep personal data out of them.">
      <Textarea name="text" required rows={2} maxLength={LIMITS.textLength} />
    </Field>
  );
}

export function CommentDialog(props: ScopedProps): ReactNode {
  const act = useAct();
  const { rows, picked } = useScope(props.scope);
  return (
    <TaskForm
      {...props}
      title={`Comment on ${rows}`}
      submit="Comment"
      onSubmit={(fields) => act("comment", { ...picked, text: fields.get("text") }, props.onClose)}
    >
      <CommentField />
    </TaskForm>
  );
}

export function UndoDialog(props: ScopedProps): ReactNode {
  const act = useAct();
  const { rows, picked } = useScope(props.scope);
  return (
    <TaskForm
      {...props}
      title={`Undo the repairs of ${rows}?`}
      submit="Undo repairs"
      onSubmit={() => act("undo", picked, props.onClose)}
    >
      <p className="text-muted">Each goes back to how it arrived. To undo a single repair, find it under Activity.</p>
    </TaskForm>
  );
}

export function ExportDialog(props: ScopedProps): ReactNode {
  const { queue, columns, reveal } = useDesk();
  const { rows } = useScope(props.scope);
  const masked = columns.flatMap(({ name, masked }) => (masked ? name : []));
  const revealed = columns.flatMap(({ name, revealed }) => (revealed ? name : []));

  async function download(): Promise<void> {
    const response = await requestApi(post(queue, "export", { filter: props.scope.filter, reveal }));
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: `${queue.dataset}-quarantine.csv` }).click();
    URL.revokeObjectURL(href);
    props.onClose();
  }

  return (
    <TaskForm {...props} title={`Export ${rows}`} submit="Download CSV" onSubmit={download}>
      <p className="text-muted wrap-anywhere">
        The file has each row's reasons, origin and values. A spreadsheet will run none of them as a formula.{" "}
        {masked.length > 0 && `It keeps ${formatList(masked, 5)} masked. `}
        {revealed.length > 0 && (
          <strong className="font-semibold text-ink">It shows {formatList(revealed, 5)}, which you revealed. </strong>
        )}
        The audit log records this.
      </p>
    </TaskForm>
  );
}
