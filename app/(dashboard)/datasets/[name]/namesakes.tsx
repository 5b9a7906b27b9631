import type { ReactNode } from "react";
import { MergesCard } from "@/components/namesakes/merges-card";
import { may } from "@/lib/model/actor";
import { PAGE_ROWS } from "@/lib/model/listing";
import { listMerges } from "@/lib/services/namesakes/list";
import type { TabProps } from "./tab-props";

export async function NamesakesSection({ actor, dataset: { name, environment } }: TabProps): Promise<ReactNode> {
  const { items } = await listMerges(actor, { environment, dataset: name, cursor: 0, limit: PAGE_ROWS });
  return <MergesCard title="The same table under another name?" merges={items} mayEdit={may(actor, "editor")} />;
}
