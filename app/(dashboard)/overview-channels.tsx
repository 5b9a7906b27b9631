import type { ReactNode } from "react";
import { AlertingNotices } from "@/components/alerts/alerting-notices";
import type { Actor } from "@/lib/model/actor";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { managesAccess } from "@/lib/services/access/caller";
import { readAlertingStatus } from "@/lib/services/alerts/status";

export async function BrokenChannels({
  actor,
  environment,
}: {
  actor: Actor;
  environment?: string;
}): Promise<ReactNode> {
  if ((environment ?? actor.environment) !== DEFAULT_ENVIRONMENT) return null;
  return <AlertingNotices status={await readAlertingStatus(actor)} canMend={managesAccess(actor)} />;
}
