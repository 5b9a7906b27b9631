import type { SampleSetting } from "@/lib/services/sample/setting";
import { proposePromotion } from "./propose";

const PROPOSALS = [
  {
    name: "demo.sales.customers",
    check: "known_country",
    reason: "Customers with an unknown country fall out of the regional reports. Held back, they can be repaired.",
  },
];

export async function addSamplePromotions({ actor, environment }: SampleSetting): Promise<void> {
  const proposer = { ...actor, name: "sample data", userId: undefined };
  for (const proposal of PROPOSALS)
    await proposePromotion(proposer, { ...proposal, environment, action: "quarantine" }, true);
}
