import { TierName } from "@/lib/model/tier";

export const MONITORS_KEYS = {
  tier: TierName.optional().describe(
    "critical, important or minor. Unless set, a dataset is important when a consumer is downstream of it.",
  ),
};
