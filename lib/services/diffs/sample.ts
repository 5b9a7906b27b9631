import { sampleDiffs } from "@/lib/sample/diffs";
import type { SampleSetting } from "@/lib/services/sample/setting";
import { recordDiff } from "./record";

export async function addSampleDiffs({ actor, environment, now }: SampleSetting): Promise<void> {
  for (const diff of sampleDiffs(now)) await recordDiff({ ...actor, name: "sample data" }, diff, { environment }, true);
}
