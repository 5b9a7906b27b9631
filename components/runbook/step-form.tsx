"use client";

import type { ReactNode } from "react";
import { Field, Select, Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { LIMITS } from "@/lib/model/limits";
import type { RunbookEntry } from "@/lib/model/views/runbook";

interface StepFormProps {
  path: string;
  /** What the step may be for. Null is the whole dataset. */
  choices: (string | null)[];
  entry?: RunbookEntry;
}

export function StepForm({ path, choices, entry }: StepFormProps): ReactNode {
  const emptied = entry?.contractStep ? "brings back the contract's step" : "removes the step";
  return (
    <FormDialog
      label={entry ? "Edit" : "Add a step"}
      variant={entry ? "quiet" : "secondary"}
      title={entry ? "Edit the runbook step" : "Add a runbook step"}
      method="PATCH"
      path={path}
      toBody={(fields) => ({ check: fields.get("check") || null, step: fields.get("step") })}
      submit="Save"
    >
      <Field label="For">
        <Select name="check">
          {choices.map((check) => (
            <option key={check} value={check ?? ""}>
              {check ?? "The whole dataset"}
            </option>
          ))}
        </Select>
      </Field>
      <Field
        label="What to do first"
        hint={`Alerts quote it, so leave out secrets and row values.${entry?.typed ? ` Saving it empty ${emptied}.` : ""}`}
      >
        <Textarea
          name="step"
          rows={4}
          required={!entry?.typed}
          maxLength={LIMITS.textLength}
          defaultValue={entry?.step}
        />
      </Field>
    </FormDialog>
  );
}
