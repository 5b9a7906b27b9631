import type { SampleSetting } from "@/lib/services/sample/setting";

export async function addSampleVerdicts(_setting: SampleSetting): Promise<void> {}
