import { CONTRACTED } from "@/lib/sample/contract";
import type { SampleSetting } from "@/lib/services/sample/setting";
import { proposePromotion } from "./propose";

/** One for another tool's rule, and one for a contract's. */
const PROPOSALS = [
  {
    name: "demo.sales.customers",
    check: "known_country",
    reason: "Customers with an unknown country fall out of the regional reports. Held back, they can be repaired.",
  },
  {
    name: CONTRACTED,
    check: "positive_net",
    reason: "Credit notes that arrive as invoices are counted twice in revenue.",
  },
];

export async function addSamplePromotions({ actor, environment }: SampleSetting): Promise<void> {
  const proposer = { ...actor, name: "sample data", userId: undefined };
  for (const proposal of PROPOSALS)
    await proposePromotion(proposer, { ...proposal, environment, action: "quarantine" }, true);
}
