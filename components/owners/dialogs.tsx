"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { datasetApiPath } from "@/lib/model/links";
import type { OwnerRuleView } from "@/lib/model/views/owners";

interface RuleDialogProps {
  /** Without it, the dialog adds one. */
  rule?: OwnerRuleView;
  schemas: string[];
  teams: string[];
}

export function RuleDialog({ rule, schemas, teams }: RuleDialogProps): ReactNode {
  return (
    <FormDialog
      label={
        <>
          {!rule && <Plus />}
          {rule ? "Edit" : "New rule"}
        </>
      }
      variant={rule ? "quiet" : "primary"}
      title={rule ? `Edit the rule for ${rule.schema}` : "New owner rule"}
      method="POST"
      path="/api/v1/owners/rules"
      submit="Save rule"
    >
      <Field label="Schema" hint="A catalog, schema, bucket or folder, such as sales.silver or s3://landing/orders.">
        <SuggestingInput
          name="schema"
          required
          options={schemas}
          readOnly={rule !== undefined}
          defaultValue={rule?.schema}
        />
      </Field>
      <Field label="Team" hint="Its stewards will see these datasets' quarantined rows.">
        <SuggestingInput name="team" required options={teams} defaultValue={rule?.team} />
      </Field>
    </FormDialog>
  );
}

export function AssignDialog({
  name,
  environment,
  teams,
}: {
  name: string;
  environment: string;
  teams: string[];
}): ReactNode {
  return (
    <FormDialog
      label="Set owner"
      variant="quiet"
      title={`Who owns ${name}?`}
      method="PATCH"
      path={datasetApiPath(name)}
      toBody={(fields) => ({ environment, owner: fields.get("owner") })}
      submit="Save"
    >
      <Field label="Team" hint="No contract, import or rule replaces an owner set here.">
        <SuggestingInput name="owner" required options={teams} />
      </Field>
    </FormDialog>
  );
}
