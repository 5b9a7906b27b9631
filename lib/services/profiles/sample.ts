import type { SampleSetting } from "@/lib/services/sample/setting";

export async function addSampleProfiles(_setting: SampleSetting): Promise<void> {}
