"use client";

import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatDuration } from "@/lib/model/format";
import { HOUR } from "@/lib/model/time";

const HOURS = [1, 4, 12, 24, 72, 168, 720];

function Scope({ dataset }: { dataset: string | undefined }): ReactNode {
  return (
    <>
      <Field label="Dataset" hint="A name, or the start of names: sales.*">
        <Input name="dataset" defaultValue={dataset} autoCapitalize="none" />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Team">
          <Input name="team" placeholder="Any" autoCapitalize="none" />
        </Field>
        <Field label="Check">
          <Input name="check" placeholder="Any" autoCapitalize="none" />
        </Field>
      </div>
    </>
  );
}

function Terms(): ReactNode {
  return (
    <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-3">
      <Field label="For">
        <Select name="hours" defaultValue={4}>
          {HOURS.map((hours) => (
            <option key={hours} value={hours}>
              {formatDuration(hours * HOUR)}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Reason">
        <Input name="reason" required />
      </Field>
    </div>
  );
}

export function SilenceForm({ dataset, environment }: { dataset?: string; environment?: string }): ReactNode {
  return (
    <FormDialog
      label={
        <>
          <BellOff />
          {dataset ? "Silence" : "Add a silence"}
        </>
      }
      variant="secondary"
      title="Silence alerts"
      method="POST"
      path="/api/v1/silences"
      submit="Add silence"
      toBody={(fields) => ({
        ...Object.fromEntries([...fields].filter(([, value]) => String(value).trim() !== "")),
        hours: Number(fields.get("hours")),
        environment,
      })}
    >
      <p className="text-muted">
        A silence only holds back messages: a failure opens an incident and closes the gate as usual. Whatever fails
        when it ends is sent then.
      </p>
      {/* On an incident the scope is known, so a phone starts at what is left to fill in. */}
      {dataset && <Terms />}
      <Scope dataset={dataset} />
      {!dataset && <Terms />}
    </FormDialog>
  );
}
