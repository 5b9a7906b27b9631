// A folder that accepted rows are published into. Readers see whole files only, since each is renamed into place.
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { diskIsFull, SluiceError } from "@/lib/model/errors";
import { passFence } from "./fence";

const DRAFTS = ".sluice-draft-";

/** Readers would take a percent sign or an equals sign in a path for an escape or a partition. */
function inFileName(name: string): string {
  return name.replace(/[^\w.-]/gu, (character) => `~${character.codePointAt(0)?.toString(16)}~`);
}

export function deliveryFileName(delivery: string): string {
  return `delivery-${inFileName(delivery)}.parquet`;
}

export function batchFileName(batch: string): string {
  return `batch-${inFileName(batch)}.parquet`;
}

export function isBatchFile(name: string): boolean {
  return name.startsWith("batch-");
}

/** A hidden file that says more about a published one. */
export function noteOf(file: string): string {
  return join(dirname(file), `.sluice-${basename(file, ".parquet")}.json`);
}

/** The system's own words for a failed write name no file. */
export function explainFullDisk(error: unknown, folder: string): unknown {
  return /^(ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? "") ? diskIsFull(folder) : error;
}

/** Makes a file, or a folder's list of names, outlast a loss of power. */
export function sync(path: string): void {
  if (process.platform === "win32" && statSync(path).isDirectory()) return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** After a crash the path holds the old file or the new one, and never part of one. */
export function moveIntoPlace(draft: string, path: string): void {
  sync(draft);
  renameSync(draft, path);
  sync(dirname(path));
}

export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text);
    moveIntoPlace(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw explainFullDisk(error, dirname(path));
  }
}

/** Node has no file locks. SQLite's are the operating system's, so one dies with the process that holds it. */
async function lock(folder: string, onWait: () => void): Promise<() => void> {
  const { default: Database } = await import("libsql");
  const holder = new Database(join(folder, ".sluice-lock"), { timeout: 0 });
  for (;;) {
    try {
      holder.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
      return () => {
        holder.exec("ROLLBACK");
        holder.close();
      };
    } catch (error) {
      if (!(error instanceof Database.SqliteError) || error.code !== "SQLITE_BUSY") throw error;
      onWait();
      await sleep(100);
    }
  }
}

/** Runs `use` with the folder locked against other loads, and a hidden folder in it for drafts. */
export async function withTarget<Result>(
  folder: string,
  onWait: () => void,
  use: (drafts: string) => Promise<Result>,
): Promise<Result> {
  passFence(folder, join(folder, ".sluice-lock"), join(folder, ".sluice-deliveries"));
  let unlock: () => void;
  try {
    mkdirSync(folder, { recursive: true });
    unlock = await lock(folder, onWait);
  } catch (error) {
    throw new SluiceError("unavailable", `Cannot write to ${folder}: ${(error as Error).message}.`);
  }
  const removeDrafts = (): void => {
    for (const name of readdirSync(folder))
      if (name.startsWith(DRAFTS)) rmSync(join(folder, name), { recursive: true, force: true });
  };
  process.once("exit", removeDrafts);
  try {
    // Any that are there now were left by a load that was killed.
    removeDrafts();
    return await use(realpathSync(mkdtempSync(join(folder, DRAFTS))));
  } finally {
    process.off("exit", removeDrafts);
    removeDrafts();
    unlock();
  }
}
