import type { ReactNode } from "react";
import { FailingPullNotices } from "@/components/pulls/failing-pulls";
import type { Actor } from "@/lib/model/actor";
import { managesAccess } from "@/lib/services/access/caller";
import { listFailingPulls } from "@/lib/services/pulls/read";

export async function FailingPulls({ actor, environment }: { actor: Actor; environment?: string }): Promise<ReactNode> {
  const { items } = await listFailingPulls(actor, { environment });
  return <FailingPullNotices pulls={items} canMend={managesAccess(actor)} />;
}
