"use client";

import { type ReactNode, useState } from "react";
import { Field, Select, Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { incidentApiPath } from "@/lib/model/incidents/vocabulary";
import { LIMITS } from "@/lib/model/limits";
import type { IncidentChoices } from "@/lib/model/views/incidents";

const NO_CHECK = "{}";

function Fields({ checks }: Pick<IncidentChoices, "checks">): ReactNode {
  const [choice, setChoice] = useState("");
  const hasNone = choice === NO_CHECK;
  return (
    <>
      <Field label="Check" hint="A new check is listed here once it has run.">
        <Select name="check" required value={choice} onChange={({ target }) => setChoice(target.value)}>
          <option value="">Choose one</option>
          <option value={NO_CHECK}>No check would have caught it</option>
          {checks.map(({ dataset, checks: names }) => (
            <optgroup key={dataset} label={dataset}>
              {names.map((check) => (
                <option key={check} value={JSON.stringify({ dataset, check })}>
                  {check}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      </Field>
      <Field label={hasNone ? "Why is there none?" : "Note (optional)"}>
        <Textarea name="reason" rows={3} maxLength={LIMITS.textLength} required={hasNone} />
      </Field>
    </>
  );
}

export function FollowUpForm({
  id,
  checks,
  isDone,
}: Pick<IncidentChoices, "checks"> & { id: number; isDone: boolean }): ReactNode {
  return (
    <FormDialog
      label={isDone ? "Change" : "Follow up"}
      variant={isDone ? "secondary" : "primary"}
      title="Which check would have caught it earlier?"
      method="POST"
      path={incidentApiPath(id, "/follow-up")}
      submit="Save follow-up"
      toBody={(fields) => ({
        ...JSON.parse(String(fields.get("check"))),
        reason: String(fields.get("reason")).trim() || undefined,
      })}
    >
      <Fields checks={checks} />
    </FormDialog>
  );
}
