import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { runChild } from "@/lib/platform/child";
import { withScratch } from "@/lib/platform/scratch";
import { readSettings } from "@/lib/platform/settings";
import { whileFileIsStill } from "@/lib/platform/store/checkpoints";
import { store } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";

const UNDER_WAY = "backup under way";
const CHILD = { seconds: 6 * 60 * 60, memoryMib: 2048 };

export interface BackupFile {
  bytes: number;
  content: Readable;
}

async function writeBackup(folder: string, signal: AbortSignal): Promise<BackupFile> {
  const path = join(folder, "backup");
  const copy = store().provider === "sqlite" ? join(folder, "copy.db") : undefined;
  const whenKilled = new SluiceError("unavailable", "The backup was killed, or ran out of time or memory.");
  const options = { ...CHILD, signal, whenKilled };
  // In a child too, because closing any handle on the file would give up this process's lock on it.
  if (copy) await whileFileIsStill(() => runChild("copy-store", { dataDir: readSettings().dataDir, copy }, options));
  await runChild("take-backup", { path, copy }, options);
  // The handle outlives the scratch folder.
  const file = await open(path);
  return { bytes: (await file.stat()).size, content: file.createReadStream() };
}

/** It holds every environment's rows unmasked, and the key to every secret. */
export async function backUpWhileServing(actor: Actor, signal: AbortSignal): Promise<BackupFile> {
  authoriseAdmin(actor);
  const { caches } = store();
  if (caches.has(UNDER_WAY)) throw new SluiceError("conflict", "Another backup is being made. Try again when it ends.");
  caches.set(UNDER_WAY, true);
  try {
    await transact((tx) => audit(tx, actor, "backup.take", "the whole store"));
    return await withScratch((folder) => writeBackup(folder, signal));
  } finally {
    caches.delete(UNDER_WAY);
  }
}
