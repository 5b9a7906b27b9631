"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ApiForm, type ApiFormProps } from "./api-form";

interface FormDialogProps<Answer> extends ApiFormProps<Answer> {
  label: ReactNode;
  variant: ComponentProps<typeof Button>["variant"];
  title: string;
  /** Takes the form's place, for an answer that is shown only once. With nothing to show, the dialog closes. */
  showAnswer?(answer: Answer): ReactNode;
}

/** A button that opens a form. */
export function FormDialog<Answer = object>({
  label,
  variant,
  title,
  showAnswer,
  ...form
}: FormDialogProps<Answer>): ReactNode {
  const [dialog, setDialog] = useState<{ answer?: ReactNode }>();
  const close = (): void => setDialog(undefined);
  function finish(answer: Answer): void {
    const shown = showAnswer?.(answer);
    setDialog(shown ? { answer: shown } : undefined);
  }
  return (
    <>
      <Button variant={variant} onClick={() => setDialog({})}>
        {label}
      </Button>
      {dialog && (
        <Dialog title={title} onClose={close}>
          {dialog.answer ? (
            <>
              {dialog.answer}
              <Button autoFocus variant="primary" className="justify-self-end" onClick={close}>
                Done
              </Button>
            </>
          ) : (
            <ApiForm<Answer> {...form} onCancel={close} onDone={finish} />
          )}
        </Dialog>
      )}
    </>
  );
}
