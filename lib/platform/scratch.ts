import { mkdir, mkdtemp, readdir, realpath, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { DAY } from "@/lib/model/time";
import { readSettings } from "./settings";

export function scratchRoot(): string {
  return join(readSettings().dataDir, "scratch");
}

/** A private folder for files that hold rows, which is removed when `use` ends. */
export async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  await mkdir(scratchRoot(), { recursive: true, mode: 0o700 });
  const folder = await realpath(await mkdtemp(join(scratchRoot(), "work-")));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A killed server leaves its scratch files behind. Younger ones may be in use, by a replica that shares the folder too. */
export async function removeAbandonedScratch(olderThanMs = DAY): Promise<void> {
  for (const name of await readdir(scratchRoot()).catch(() => [])) {
    const folder = join(scratchRoot(), name);
    const stats = await stat(folder).catch(() => undefined);
    if (stats && stats.mtimeMs < Date.now() - olderThanMs) await rm(folder, { recursive: true, force: true });
  }
}
