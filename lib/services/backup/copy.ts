import { constants, copyFile, stat } from "node:fs/promises";
import { sqlitePath } from "@/lib/platform/store/sqlite-file";

/** Copies the SQLite file while its server is `whileFileIsStill`. */
export async function copyStill(dataDir: string, copy: string): Promise<void> {
  const changedAt = async (): Promise<number> => (await stat(sqlitePath(dataDir))).mtimeMs;
  const before = await changedAt();
  await copyFile(sqlitePath(dataDir), copy, constants.COPYFILE_FICLONE);
  if ((await changedAt()) !== before) throw new Error("The store's file changed while it was copied");
}
