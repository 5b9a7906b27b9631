import { serveParent } from "@/lib/platform/child";
import { readSettings } from "@/lib/platform/settings";
import { takeBackup } from "@/lib/services/backup/take";

await serveParent(({ path, copy }: { path: string; copy?: string }) => takeBackup(readSettings(), path, copy));
