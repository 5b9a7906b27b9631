import type { SampleSetting } from "@/lib/services/sample/setting";

export async function addSamplePromotions(_setting: SampleSetting): Promise<void> {}
