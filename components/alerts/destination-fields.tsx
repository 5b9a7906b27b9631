import type { ReactNode } from "react";
import { Field, Input, Textarea } from "@/components/ui/field";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { PAGERDUTY_ENDPOINTS } from "@/lib/model/alerts/payloads/pagerduty";
import type { ChannelType } from "@/lib/model/alerts/routing";
import type { ChannelView } from "@/lib/model/views/channels";

const URL_HINTS = {
  slack: "In your Slack app, turn on Incoming Webhooks and add one for the channel.",
  teams: "In the channel's Workflows, choose the template that posts webhook requests to a channel.",
  webhook: "Gets a signed JSON POST for each message.",
};

function SecretInput({ name, isStored }: { name: string; isStored: boolean }): ReactNode {
  const placeholder = isStored ? "Stored. Leave empty to keep it" : undefined;
  return <Input name={name} required={!isStored} placeholder={placeholder} autoComplete="off" spellCheck={false} />;
}

export function DestinationFields({ type, channel }: { type: ChannelType; channel?: ChannelView }): ReactNode {
  const isStored = channel !== undefined;
  if (type === "email") {
    return (
      <Field label="Recipients" hint="Separated by commas or lines.">
        <Textarea name="to" required rows={2} defaultValue={channel?.to?.join(", ")} spellCheck={false} />
      </Field>
    );
  }
  if (type === "pagerduty") {
    return (
      <>
        <Field
          label="Integration key"
          hint="From an Events API v2 integration on the service. It is never shown again."
        >
          <SecretInput name="routingKey" isStored={isStored} />
        </Field>
        <Field label="Endpoint" hint={`An account in the EU region uses ${PAGERDUTY_ENDPOINTS.eu}`}>
          <SuggestingInput
            name="endpoint"
            required
            options={Object.values(PAGERDUTY_ENDPOINTS)}
            defaultValue={channel?.endpoint ?? PAGERDUTY_ENDPOINTS.us}
          />
        </Field>
      </>
    );
  }
  return (
    <>
      <Field label="Webhook URL" hint={`${URL_HINTS[type]} The URL is never shown again.`}>
        <SecretInput name="url" isStored={isStored} />
      </Field>
      {type === "webhook" && isStored && (
        <label className="flex items-center gap-2">
          <input type="checkbox" name="newSigningSecret" className="size-3.5 accent-accent" />
          Replace the signing secret
        </label>
      )}
    </>
  );
}
