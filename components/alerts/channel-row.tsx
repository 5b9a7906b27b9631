"use client";

import { type ReactNode, useState } from "react";
import { Ago } from "@/components/ui/ago";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { StateBadge } from "@/components/ui/status";
import { useApi } from "@/components/ui/use-api";
import { CHANNEL_LABELS } from "@/lib/model/alerts/routing";
import { counted, formatList } from "@/lib/model/format";
import type { ChannelView, TestOutcome } from "@/lib/model/views/channels";
import { ChannelIcon } from "./channel-icon";

function describeDestination({ type, to, endpoint, name }: ChannelView): string {
  if (to) return formatList(to, 3);
  if (endpoint) return `${new URL(endpoint).host} · a test pages, then resolves itself`;
  return name === CHANNEL_LABELS[type] ? "Its URL is stored encrypted" : CHANNEL_LABELS[type];
}

function Standing({ brokenSince, lastSentAt, waiting }: ChannelView): ReactNode {
  if (brokenSince === null && lastSentAt === null) return <StateBadge state="unmonitored" label="Nothing sent yet" />;
  return (
    <>
      {brokenSince ? <StateBadge state="fail" label="Broken" /> : <StateBadge state="pass" label="Working" />}
      <span className="text-xs text-muted">
        {brokenSince ? "first failed" : "last sent"} <Ago time={brokenSince ?? lastSentAt} />
        {waiting > 0 && (
          <>
            {" · "}
            <Link href="/settings/deliveries?state=unsent" className="link whitespace-nowrap">
              {counted(waiting, "message waits", "messages wait")}
            </Link>
          </>
        )}
      </span>
    </>
  );
}

export function ChannelRow({ channel, edit }: { channel: ChannelView; edit: ReactNode }): ReactNode {
  const { send, busy, error } = useApi();
  const [outcome, setOutcome] = useState<TestOutcome>();
  const path = `/api/v1/channels/${channel.id}`;
  const problem = error ?? (outcome?.error ? `The test failed. ${outcome.error}` : undefined);

  async function sendTest(): Promise<void> {
    setOutcome(undefined);
    setOutcome(await send<TestOutcome>("POST", `${path}/test`));
  }

  return (
    <li
      aria-label={`${channel.name} of ${channel.team}`}
      className="grid items-center gap-x-4 gap-y-1.5 py-2 xl:grid-cols-[1fr_1fr_auto]"
    >
      <div className="flex min-w-0 gap-2">
        <ChannelIcon type={channel.type} />
        <div className="min-w-0 wrap-anywhere">
          <p className="font-medium">{channel.name}</p>
          <p className="text-xs text-muted">{describeDestination(channel)}</p>
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-x-2">
        {outcome?.error && channel.brokenSince === null ? (
          <StateBadge state="fail" label="Test failed" />
        ) : (
          <Standing {...channel} />
        )}
      </div>
      {/* An edit outdates the last test. */}
      <div className="flex" onSubmitCapture={() => setOutcome(undefined)}>
        <Button busy={busy} className="mr-1" onClick={sendTest}>
          Send test
        </Button>
        {edit}
        <ConfirmButton label="Remove" variant="quiet" question={`Remove ${channel.name}?`} method="DELETE" path={path}>
          A message that waits on it alone goes to the team's other channels, or else to the fallback team. To send
          those to a new destination, edit the channel instead.
        </ConfirmButton>
      </div>
      <div className="col-span-full empty:hidden">
        {problem && <Notice tone="bad">{problem}</Notice>}
        {outcome?.sent && <Notice tone="good">The test was accepted. Check that it arrived.</Notice>}
        {!problem && !outcome && channel.error && (
          <Notice tone={channel.brokenSince ? "bad" : "warn"}>{channel.error}</Notice>
        )}
      </div>
    </li>
  );
}
