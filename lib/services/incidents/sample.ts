import type { SampleSetting } from "@/lib/services/sample/setting";

export async function addSampleIncidents(_setting: SampleSetting): Promise<void> {}
