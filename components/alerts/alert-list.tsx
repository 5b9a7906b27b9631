import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Link } from "@/components/ui/link";
import { type State, StateBadge } from "@/components/ui/status";
import { KIND_WORDS } from "@/lib/model/alerts/letter";
import { counted, formatDuration } from "@/lib/model/format";
import { sameTeam } from "@/lib/model/names";
import { MINUTE } from "@/lib/model/time";
import type { AlertView, DeliveryView } from "@/lib/model/views/alerts";
import { ChannelIcon } from "./channel-icon";

const BADGES: Record<AlertView["state"], { state: State; label: string }> = {
  sent: { state: "pass", label: "Sent" },
  waiting: { state: "unmonitored", label: "Waiting" },
  retrying: { state: "fail", label: "Retrying" },
  unrouted: { state: "warn", label: "Nowhere to go" },
  skipped: { state: "skipped", label: "Not sent" },
};

function describeAudience({ team, routedTo }: AlertView): string {
  if (routedTo === null) return team === null ? "no owner" : `for ${team}`;
  if (team !== null && sameTeam(team, routedTo)) return `to ${team}`;
  return `to the fallback team ${routedTo}${team === null ? "" : `, for ${team}`}`;
}

function Progress({ state, attempts, sentAt, nextAttemptAt }: DeliveryView): ReactNode {
  if (state === "superseded") return "replaced by a newer message";
  if (state === "discarded") return "discarded";
  if (state === "sent") {
    return (
      <>
        sent <Ago time={sentAt} />
        {attempts > 1 && `, on attempt ${attempts}`}
      </>
    );
  }
  const wait = Date.parse(nextAttemptAt ?? "") - Date.now();
  const when = wait > MINUTE ? `in ${formatDuration(wait)}` : "shortly";
  if (state === "waiting") return wait > MINUTE ? `goes ${when}` : "waits its turn";
  return `${counted(attempts, "attempt")}, and the next ${when}`;
}

function Delivery({ delivery, canDiscard }: { delivery: DeliveryView; canDiscard?: boolean }): ReactNode {
  return (
    <li className="flex items-start gap-1.5">
      <ChannelIcon type={delivery.type} />
      <p className="min-w-0 flex-1 wrap-anywhere">
        {delivery.channel}{" "}
        <span className="text-muted">
          · <Progress {...delivery} />
        </span>
        {delivery.state === "retrying" && <span className="block text-xs text-bad">{delivery.error}</span>}
      </p>
      {canDiscard && delivery.state === "retrying" && (
        <div className="-my-1.5">
          <ConfirmButton
            label="Discard"
            variant="quiet"
            question={`Stop trying ${delivery.channel}?`}
            method="DELETE"
            path={`/api/v1/alerts/deliveries/${delivery.id}`}
          >
            This message will never go through that channel. The incident's later messages then can.
          </ConfirmButton>
        </div>
      )}
    </li>
  );
}

/** Runs to the edges of a flush card, and takes two columns where that is wide. */
export function AlertList({ alerts, canDiscard }: { alerts: AlertView[]; canDiscard?: boolean }): ReactNode {
  return (
    <ul className="@container">
      {alerts.map((alert) => (
        <li key={alert.id} className="grid gap-x-6 gap-y-1.5 border-t px-4 py-2.5 @3xl:grid-cols-2">
          <div className="flex min-w-0 items-start justify-between gap-x-3 gap-y-1 @max-md:flex-col">
            <div className="min-w-0 wrap-anywhere">
              <Link href={alert.path} className="font-medium hover:underline">
                {alert.title}
              </Link>
              <p className="text-xs text-muted">
                {KIND_WORDS[alert.kind].label} · {describeAudience(alert)} · <Ago time={alert.queuedAt} />
              </p>
            </div>
            <StateBadge {...BADGES[alert.state]} />
          </div>
          {alert.deliveries.length > 0 ? (
            <ul className="grid content-start gap-1">
              {alert.deliveries.map((delivery) => (
                <Delivery key={delivery.id} delivery={delivery} canDiscard={canDiscard} />
              ))}
            </ul>
          ) : (
            <p className="text-muted">
              {alert.state === "unrouted"
                ? "Neither the owner nor a fallback team had a channel for it."
                : "None of the team's channels carries this kind of message."}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
