import { serveParent } from "@/lib/platform/child";
import { copyStill } from "@/lib/services/backup/copy";

await serveParent(({ dataDir, copy }: { dataDir: string; copy: string }) => copyStill(dataDir, copy));
