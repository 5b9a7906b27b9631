import type { SampleSetting } from "@/lib/services/sample/setting";

export async function addSampleQueue(_setting: SampleSetting): Promise<void> {}
