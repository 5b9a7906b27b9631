"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { connectionApiPath } from "@/components/connections/paths";
import { Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { PULL_KINDS, PULL_SPECS, type PullKind } from "@/lib/model/pulls";
import type { PullView } from "@/lib/model/views/pulls";
import { describeEvery, PURPOSES, pullPath } from "./wording";

const INTERVALS = [5, 15, 60, 360, 1440];

function toBody(fields: FormData): object {
  const text = (name: string): string | undefined => String(fields.get(name) ?? "").trim() || undefined;
  const number = (name: string): number | undefined => (text(name) ? Number(text(name)) : undefined);
  return {
    kind: text("kind"),
    source: text("source"),
    environment: text("environment"),
    only:
      text("only")
        ?.split(/[\s,;]+/)
        .filter(Boolean) ?? [],
    everyMinutes: number("everyMinutes"),
    overlapHours: number("overlapHours"),
    backfillDays: number("backfillDays"),
    team: text("team") ?? null,
  };
}

function SettingFields({ kind, pull, teams }: { kind: PullKind; pull?: PullView; teams: string[] }): ReactNode {
  const spec = PULL_SPECS[kind];
  const { everyMinutes, overlapHours } = pull ?? spec;
  const isPipeline = kind === "pipeline";
  return (
    <>
      <Field label={isPipeline ? "Pipeline" : "Table"}>
        <Input
          name="source"
          required
          spellCheck={false}
          defaultValue={pull?.source ?? spec.table}
          placeholder={isPipeline ? "Its id, or the address of its page" : "main.ops.event_log"}
        />
      </Field>
      {spec.limitedTo && (
        <Field
          label={spec.limitedTo === "catalogs" ? "Only these catalogs" : "Only these pipeline ids"}
          hint={`With commas between. The table holds development ${spec.limitedTo} too.`}
        >
          <Input name="only" spellCheck={false} defaultValue={pull?.only.join(", ")} placeholder="All" />
        </Field>
      )}
      <div className="grid grid-cols-2 gap-3">
        <Field label="How often" hint="Each pull wakes the SQL warehouse.">
          <Select name="everyMinutes" defaultValue={everyMinutes}>
            {[...new Set([...INTERVALS, everyMinutes])].map((minutes) => (
              <option key={minutes} value={minutes}>
                {describeEvery(minutes)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Overlap, in hours" hint="Catches rows that come late.">
          <Input name="overlapHours" type="number" required min={1} max={168} defaultValue={overlapHours} />
        </Field>
        <Field label={pull ? "Read again, in days" : "History, in days"} hint="Up to 90.">
          <Input
            name="backfillDays"
            type="number"
            min={0}
            max={90}
            defaultValue={pull ? undefined : spec.backfillDays}
            placeholder={pull && "No"}
          />
        </Field>
        <Field label="Team to alert" hint="When it keeps failing.">
          <SuggestingInput
            name="team"
            options={teams}
            defaultValue={pull?.team ?? ""}
            placeholder="The fallback team"
          />
        </Field>
      </div>
    </>
  );
}

function NewPullFields({ teams }: { teams: string[] }): ReactNode {
  const [kind, setKind] = useState<PullKind>("pipeline");
  return (
    <>
      <Field label="What to pull" hint={PURPOSES[kind]}>
        <Select name="kind" value={kind} onChange={(event) => setKind(event.target.value as PullKind)}>
          {PULL_KINDS.map((each) => (
            <option key={each} value={each}>
              {PULL_SPECS[each].label}
            </option>
          ))}
        </Select>
      </Field>
      <SettingFields key={kind} kind={kind} teams={teams} />
      <Field label="Environment">
        <Input name="environment" maxLength={63} placeholder={DEFAULT_ENVIRONMENT} />
      </Field>
    </>
  );
}

export function NewPullDialog({ connection, teams }: { connection: string; teams: string[] }): ReactNode {
  return (
    <FormDialog
      label={
        <>
          <Plus />
          New pull
        </>
      }
      variant="secondary"
      title={`Pull from ${connection}`}
      method="POST"
      path={`${connectionApiPath(connection)}/pulls`}
      toBody={toBody}
      submit="Start pulling"
    >
      <NewPullFields teams={teams} />
    </FormDialog>
  );
}

export function EditPullDialog({ pull, teams }: { pull: PullView; teams: string[] }): ReactNode {
  return (
    <FormDialog
      label="Edit"
      variant="quiet"
      title={PULL_SPECS[pull.kind].label}
      method="PATCH"
      path={pullPath(pull)}
      toBody={toBody}
      submit="Save"
    >
      <SettingFields kind={pull.kind} pull={pull} teams={teams} />
    </FormDialog>
  );
}
