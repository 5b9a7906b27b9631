import type { ReactNode } from "react";
import { RunbookCard } from "@/components/runbook/runbook-card";
import { may } from "@/lib/model/actor";
import { listRunbook } from "@/lib/services/runbooks/list";
import type { TabProps } from "./tab-props";

export async function RunbookSection({ actor, dataset, query, links }: TabProps): Promise<ReactNode> {
  const { items } = await listRunbook(actor, dataset);
  return (
    <RunbookCard dataset={dataset} entries={items} check={query.check} mayEdit={may(actor, "editor")} links={links} />
  );
}
