import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { sumBy } from "@/lib/model/collections";
import { counted, formatList } from "@/lib/model/format";
import type { AlertingStatus } from "@/lib/model/views/channels";

function Remedy({ canMend, children }: { canMend: boolean; children: string }): ReactNode {
  if (!canMend) return "Tell an admin.";
  return (
    <Link href="/settings/channels" className="link">
      {children}
    </Link>
  );
}

export function AlertingNotices({ status, canMend }: { status: AlertingStatus; canMend: boolean }): ReactNode {
  const { broken, unrouted } = status;
  const [only] = broken.length === 1 ? broken : [];
  const waiting = sumBy(broken, (channel) => channel.waiting);
  return (
    <>
      {broken.length > 0 && (
        <Notice tone="bad">
          <strong className="font-semibold">
            Alerts are not getting through {formatList(broken.map(({ name, team }) => `${name} (${team})`))}.
          </strong>{" "}
          {only && (
            <>
              It first failed <Ago time={only.brokenSince} />. {only.error}{" "}
            </>
          )}
          {counted(waiting, "message waits", "messages wait")}.{" "}
          <Remedy canMend={canMend}>{only ? "Mend the channel" : "Mend the channels"}</Remedy>
        </Notice>
      )}
      {unrouted > 0 && (
        <Notice tone="warn">
          {counted(unrouted, "alert")} in the last day reached nobody: neither the owner nor a fallback team has a
          channel. <Remedy canMend={canMend}>Set up alerts</Remedy>
        </Notice>
      )}
    </>
  );
}
