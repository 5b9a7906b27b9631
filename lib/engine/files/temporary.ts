// Files that hold rows, which a command must not leave behind.
import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DAY } from "@/lib/model/time";

const FOLDER_PREFIX = "sluice-work-";

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/**
 * Removes what killed commands left under the name `prefix` + their process id + "-". It waits a day, because a
 * container that shares the folder has process ids of its own.
 */
export function removeLeftovers(folder: string, prefix: string): void {
  try {
    for (const name of readdirSync(folder).filter((each) => each.startsWith(prefix))) {
      const path = join(folder, name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      const isOursAndOld = stats && stats.uid === (process.getuid?.() ?? 0) && stats.mtimeMs < Date.now() - DAY;
      if (isOursAndOld && hasEnded(Number.parseInt(name.slice(prefix.length), 10)))
        rmSync(path, { recursive: true, force: true });
    }
  } catch {
    // A folder may be written to although it cannot be listed.
  }
}

export interface TemporaryFolder {
  /** With links followed. */
  path: string;
  remove(): void;
}

/** A private folder, which goes when the process ends if not before. */
export function newTemporaryFolder(): TemporaryFolder {
  removeLeftovers(tmpdir(), FOLDER_PREFIX);
  const path = realpathSync(mkdtempSync(join(tmpdir(), `${FOLDER_PREFIX}${process.pid}-`)));
  const remove = (): void => {
    process.off("exit", remove);
    rmSync(path, { recursive: true, force: true });
  };
  process.once("exit", remove);
  return { path, remove };
}
