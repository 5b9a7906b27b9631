"use client";

import type { ReactNode } from "react";
import { Field, Select, Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatDuration } from "@/lib/model/format";
import { GATE_OPTIONS, type GateOption, LONGEST_OVERRIDE_HOURS } from "@/lib/model/gate/terms";
import { LIMITS } from "@/lib/model/limits";
import { HOUR } from "@/lib/model/time";
import type { GateSettings } from "@/lib/model/views/gate";

const OVERRIDE_HOURS = [1, 4, 12, 24, 72, LONGEST_OVERRIDE_HOURS];
const OPTION_WORDS: Record<GateOption, string> = {
  learned: "A learned verdict that it is stale or incomplete",
  unpublished: "A delivery that was stopped and never published, even after later ones load",
};

function ReasonField({ hint }: { hint: string }): ReactNode {
  return (
    <Field label="Reason" hint={hint}>
      <Textarea name="reason" rows={3} required maxLength={LIMITS.textLength} />
    </Field>
  );
}

export function OverrideForm({ path, name }: { path: string; name: string }): ReactNode {
  return (
    <FormDialog
      label="Override"
      variant="secondary"
      title={`Override the gate of ${name}`}
      method="POST"
      path={path}
      toBody={(fields) => ({ hours: Number(fields.get("hours")), reason: fields.get("reason") })}
      submit="Open the gate"
    >
      <p className="text-muted">
        This accepts the faults that hold the gate now, for this dataset and for what is built from it. Any new fault
        closes it again. Health and alerts do not change.
      </p>
      <Field label="For">
        <Select name="hours" defaultValue={4}>
          {OVERRIDE_HOURS.map((hours) => (
            <option key={hours} value={hours}>
              {formatDuration(hours * HOUR)}
            </option>
          ))}
        </Select>
      </Field>
      <ReasonField hint="Shown with the gate, and kept in the audit log." />
    </FormDialog>
  );
}

export function WriteOffForm({ path, deliveries }: { path: string; deliveries: string[] }): ReactNode {
  return (
    <FormDialog
      label="Write off a delivery"
      variant="secondary"
      title="Write off a delivery"
      method="POST"
      path={path}
      submit="Write off"
    >
      <p className="text-muted">
        The gate stops listing it. A delivery that is sent again and loads needs no writing off.
      </p>
      <Field label="Delivery">
        <Select name="delivery">
          {deliveries.map((delivery) => (
            <option key={delivery} value={delivery}>
              {delivery}
            </option>
          ))}
        </Select>
      </Field>
      <ReasonField hint="Kept in the audit log." />
    </FormDialog>
  );
}

export function CloseOnForm({ path, settings }: { path: string; settings: GateSettings }): ReactNode {
  return (
    <FormDialog
      label="What closes it"
      variant="secondary"
      title="What closes the gate"
      method="PATCH"
      path={path}
      toBody={(fields) => ({ closeOn: fields.has("byContract") ? null : fields.getAll("closeOn") })}
      submit="Save"
    >
      <p className="text-muted">
        A failed check, a stopped load and a stated limit always close it. These are only listed, unless you choose
        them. The choice holds downstream too, and takes the place of the contract's.
      </p>
      <div className="grid gap-2">
        {GATE_OPTIONS.map((option) => (
          <label key={option} className="flex items-baseline gap-2">
            <input type="checkbox" name="closeOn" value={option} defaultChecked={settings.closeOn.includes(option)} />
            {OPTION_WORDS[option]}
          </label>
        ))}
        {settings.byHand && (
          <label className="flex items-baseline gap-2 border-t pt-2">
            <input type="checkbox" name="byContract" />
            Forget this choice, and go by the contract
          </label>
        )}
      </div>
    </FormDialog>
  );
}
