"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Copyable } from "@/components/ui/copyable";
import { Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { CHANNEL_LABELS, CHANNEL_TYPES, type ChannelType } from "@/lib/model/alerts/routing";
import type { ChannelView, SavedChannel } from "@/lib/model/views/channels";
import { DestinationFields } from "./destination-fields";
import { filled } from "./filled";

interface ChannelDialogProps {
  /** Without it, the dialog adds one. */
  channel?: ChannelView;
  teams: string[];
  hasMailServer: boolean;
}

function ChannelFields({ channel, teams, hasMailServer }: ChannelDialogProps): ReactNode {
  const [type, setType] = useState(channel?.type ?? (hasMailServer ? "email" : "slack"));
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Team" hint="The owner on its datasets.">
          <SuggestingInput name="team" required options={teams} defaultValue={channel?.team} />
        </Field>
        <Field label="Type">
          <Select
            name="type"
            value={type}
            disabled={channel !== undefined}
            onChange={({ target }) => setType(target.value as ChannelType)}
          >
            {CHANNEL_TYPES.map((each) => (
              <option key={each} value={each}>
                {CHANNEL_LABELS[each]}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {type === "email" && !hasMailServer && <Notice tone="warn">Set the mail server first, on this page.</Notice>}
      <DestinationFields key={type} type={type} channel={channel} />
      <Field label="Name" hint="Everyone sees it beside an incident's alerts.">
        <Input
          name="name"
          maxLength={100}
          placeholder={CHANNEL_LABELS[type]}
          defaultValue={channel?.name}
          autoComplete="off"
        />
      </Field>
    </>
  );
}

function toBody(fields: FormData): object {
  return { ...filled(fields), newSigningSecret: fields.has("newSigningSecret") || undefined };
}

function showSecret({ signingSecret }: SavedChannel): ReactNode {
  return (
    signingSecret && (
      <>
        <Notice tone="warn">
          Copy the signing secret now. The receiver checks signatures with it, and it is never shown again.
        </Notice>
        <Copyable text={signingSecret} />
      </>
    )
  );
}

export function ChannelDialog(props: ChannelDialogProps): ReactNode {
  const { channel } = props;
  return (
    <FormDialog<SavedChannel>
      label={
        <>
          {!channel && <Plus />}
          {channel ? "Edit" : "New channel"}
        </>
      }
      variant={channel ? "quiet" : "primary"}
      title={channel ? `Edit ${channel.name}` : "New channel"}
      method={channel ? "PATCH" : "POST"}
      path={channel ? `/api/v1/channels/${channel.id}` : "/api/v1/channels"}
      toBody={toBody}
      submit={channel ? "Save" : "Add channel"}
      showAnswer={showSecret}
    >
      <ChannelFields {...props} />
    </FormDialog>
  );
}
