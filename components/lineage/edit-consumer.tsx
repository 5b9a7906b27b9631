"use client";

import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { LIMITS } from "@/lib/model/limits";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import type { LineageNode } from "@/lib/model/views/lineage";

interface EditConsumerProps {
  consumer: LineageNode;
  environment: string | undefined;
  /** Only an icon, for a row of a list. */
  compact?: boolean;
}

export function EditConsumer({ consumer, environment, compact }: EditConsumerProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);

  // An edit outranks later imports, so a field that was left alone is not sent.
  function changesIn(fields: FormData): object {
    const displayName = String(fields.get("displayName")).trim();
    const owner = String(fields.get("owner")).trim() || null;
    return { ...(displayName !== consumer.name && { displayName }), ...(owner !== consumer.owner && { owner }) };
  }

  return (
    <>
      {compact ? (
        <button
          type="button"
          aria-label={`Edit ${consumer.name}`}
          onClick={() => setOpen(true)}
          className="shrink-0 rounded p-0.75 hover:text-ink"
        >
          <Pencil className="size-3.5" />
        </button>
      ) : (
        <Button onClick={() => setOpen(true)}>
          <Pencil />
          Edit
        </Button>
      )}
      {isOpen && (
        <Dialog title={`Edit ${consumer.name}`} onClose={close}>
          <div className="text-sm">
            <ApiForm
              method="PATCH"
              path={withQuery(datasetApiPath(consumer.key), { environment })}
              toBody={changesIn}
              submit="Save"
              onDone={close}
              onCancel={close}
            >
              <Field label="Name">
                <Input name="displayName" required maxLength={LIMITS.nameLength} defaultValue={consumer.name} />
              </Field>
              <Field
                label="Owner"
                hint="The team to tell when something upstream goes wrong. Imports do not undo an edit."
              >
                <Input name="owner" maxLength={LIMITS.nameLength} defaultValue={consumer.owner ?? ""} />
              </Field>
            </ApiForm>
          </div>
        </Dialog>
      )}
    </>
  );
}
