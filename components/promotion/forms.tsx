"use client";

import { type ReactNode, useState } from "react";
import { Field, Select, Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { LIMITS } from "@/lib/model/limits";
import type { StrongerAction } from "@/lib/model/promotion/terms";
import { describeEffect } from "@/lib/model/promotion/words";
import type { Evidence } from "@/lib/model/views/promotions";

interface FormProps {
  path: string;
  check: string;
  evidence: Evidence;
}

export function ProposeForm({ path, check, evidence, decider }: FormProps & { decider: string }): ReactNode {
  const actions = evidence.effects.filter(({ refusal }) => !refusal).map(({ action }) => action);
  const [chosen, choose] = useState<string>();
  const action = actions.find((each) => each === chosen) ?? actions[0] ?? "fail";
  return (
    <FormDialog
      label="Propose"
      variant="secondary"
      title={`Propose to promote ${check}`}
      method="POST"
      path={path}
      submit="Propose"
    >
      <Field label="New action" hint={describeEffect(evidence, action)}>
        <Select name="action" value={action} onChange={({ target }) => choose(target.value)}>
          {actions.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      </Field>
      <Field label="Reason" hint={`Nothing changes until it is approved by ${decider}.`}>
        <Textarea name="reason" rows={3} required maxLength={LIMITS.textLength} />
      </Field>
    </FormDialog>
  );
}

interface DecideFormProps extends FormProps {
  verb: "Approve" | "Reject";
  action: StrongerAction;
}

export function DecideForm({ path, check, evidence, verb, action }: DecideFormProps): ReactNode {
  return (
    <FormDialog
      label={verb}
      variant={verb === "Approve" ? "primary" : "secondary"}
      title={`${verb} ${action} for ${check}`}
      method="POST"
      path={path}
      submit={verb}
    >
      <p className="text-muted">{describeEffect(evidence, action)}</p>
      <Field label="Comment" hint="Optional. It is kept with the decision.">
        <Textarea name="comment" rows={2} maxLength={LIMITS.textLength} />
      </Field>
    </FormDialog>
  );
}
