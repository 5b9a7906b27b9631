"use client";

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { CallButton } from "@/components/ui/call-button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Field, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { useRefresh } from "@/components/ui/use-refresh";
import { schemaApiPath } from "@/lib/model/schemas/vocabulary";
import type { SchemaView } from "@/lib/model/views/schemas";

const FOLLOW_MS = 1000;

/** Shows a look's results as they come. Render it only while one is under way. */
export function FollowLook(): ReactNode {
  useRefresh(FOLLOW_MS);
  return null;
}

export function LookNowButton({ schema: { id, looking } }: { schema: SchemaView }): ReactNode {
  return (
    <CallButton method="POST" path={schemaApiPath(id, "/look")} body={{}} icon={<RefreshCw />} isUnderWay={looking}>
      {looking ? "Looking" : "Look now"}
    </CallButton>
  );
}

export function ChooseTables({ schema }: { schema: SchemaView }): ReactNode {
  return (
    <FormDialog
      label="Choose tables"
      variant="secondary"
      title={`Tables of ${schema.name}`}
      method="PATCH"
      path={schemaApiPath(schema.id)}
      submit="Save"
      toBody={(fields) => ({ ...Object.fromEntries(fields), countViews: fields.has("countViews") })}
    >
      <Field label="Include" hint="Names with commas between, in which * stands for any text. Empty for all tables.">
        <Input name="include" defaultValue={schema.include.join(", ")} placeholder="orders, dim_*" />
      </Field>
      <Field label="Exclude" hint="A table that is left out is retired, and keeps its history.">
        <Input name="exclude" defaultValue={schema.exclude.join(", ")} placeholder="tmp_*, *_backup" />
      </Field>
      <label className="flex gap-2.5">
        <input
          type="checkbox"
          name="countViews"
          defaultChecked={schema.countViews}
          className="mt-0.75 size-3.5 shrink-0 accent-accent"
        />
        <span>
          <span className="font-medium">Count the rows of views</span>
          <span className="block text-xs text-muted">Each look then runs every view's query, for up to a minute.</span>
        </span>
      </label>
    </FormDialog>
  );
}

export function StopButton({ schema: { id, name } }: { schema: SchemaView }): ReactNode {
  return (
    <ConfirmButton
      label="Stop monitoring"
      variant="danger"
      question={`Stop monitoring ${name}?`}
      method="DELETE"
      path={schemaApiPath(id)}
    >
      Its tables are retired and keep their history. Those that other tools report on stay, without these checks.
    </ConfirmButton>
  );
}
