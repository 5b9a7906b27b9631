import type { ReactNode } from "react";
import { ApprovedVersion } from "@/components/promotion/approved-version";
import { findApprovedContract } from "@/lib/services/promotions/read";
import type { TabProps } from "./tab-props";

export async function ApprovedVersionSection({ actor, dataset, links }: TabProps): Promise<ReactNode> {
  const approved = await findApprovedContract(actor, dataset);
  return approved && <ApprovedVersion dataset={dataset} approved={approved} links={links} />;
}
