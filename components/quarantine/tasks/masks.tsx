import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Choices } from "@/components/access/choices";
import { post } from "@/components/quarantine/calls";
import { useDesk } from "@/components/quarantine/review/desk";
import { ApiFailure, callApi } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { LIMITS } from "@/lib/model/limits";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { Reveal, ShownColumn } from "@/lib/model/views/quarantine-rows";
import { TaskForm } from "./task-form";

export function RevealReason(): ReactNode {
  return (
    <Field
      label="Reason"
      hint="The audit log records it, with your name. The reveal ends after 15 minutes, or when you leave this page."
    >
      <Input name="reason" required autoFocus autoComplete="off" maxLength={LIMITS.nameLength} />
    </Field>
  );
}

interface RevealDialogProps {
  column?: string;
  onReveal(reveal: Reveal): void;
  onClose(): void;
}

export function RevealDialog({ column, onReveal, onClose }: RevealDialogProps): ReactNode {
  const { queue, columns } = useDesk();
  const offered = columns.filter(({ masked, revealed }) => masked || revealed);
  const chosen = offered.filter(({ name, revealed }) => revealed || name === column || offered.length === 1);

  async function reveal(fields: FormData): Promise<void> {
    const asked = { columns: fields.getAll("column"), reason: fields.get("reason") };
    if (asked.columns.length === 0) throw new ApiFailure("Choose at least one column.", "invalid");
    onReveal(await callApi(post(queue, "reveal", asked)));
    onClose();
  }

  return (
    <TaskForm title="Reveal masked values" submit="Reveal" onSubmit={reveal} onClose={onClose}>
      <RevealReason />
      <Choices
        legend="Columns, in every row of this queue"
        name="column"
        type="checkbox"
        options={offered.map(({ name }) => ({ value: name, label: name }))}
        chosen={chosen.map(({ name }) => name)}
      />
    </TaskForm>
  );
}

/** Clears a column for good, or masks it again. */
export function MaskDialog({ column, onClose }: { column: ShownColumn; onClose(): void }): ReactNode {
  const router = useRouter();
  const { queue } = useDesk();
  const hasMask = column.masked || column.revealed;
  const verb = hasMask ? "Clear" : "Mask";

  async function change(): Promise<void> {
    await callApi({ ...post(queue, "columns", { column: column.name, masked: !hasMask }), method: "PATCH" });
    router.refresh();
    onClose();
  }

  if (column.name === MALFORMED_TEXT) {
    return (
      <Dialog title={`${column.name} is always masked`} onClose={onClose}>
        <p className="text-muted">
          It is the text of a malformed line, which could hold anything. Open the row to reveal it.
        </p>
      </Dialog>
    );
  }
  return (
    <TaskForm title={`${verb} ${column.name}?`} submit={`${verb} column`} onSubmit={change} onClose={onClose}>
      <p className="text-muted">
        {hasMask
          ? "The owning team's stewards, and admins, will see its values in all of this dataset's quarantined rows, now and in future. Clear only a column that holds no personal data. For a look that ends, use Reveal."
          : "Its values will be hidden from everyone."}{" "}
        The audit log records this.
      </p>
    </TaskForm>
  );
}
