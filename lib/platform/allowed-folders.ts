import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { SluiceError } from "@/lib/model/errors";
import { readSettings } from "./settings";

/** With links followed as far as the path exists, and a link that leads nowhere too: writing would create its end. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT" && code !== "ENOTDIR") throw error;
  }
  const parent = realPath(dirname(path));
  const own = join(parent, basename(path));
  if (!lstatSync(own, { throwIfNoEntry: false })?.isSymbolicLink()) return own;
  const end = readlinkSync(own);
  // Not joined, which would drop a ".." before the link that precedes it is followed.
  return realPath(isAbsolute(end) ? end : parent + sep + end);
}

/** By the paths' text alone. */
export function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function isWithin(folder: string, path: string): boolean {
  return isUnder(realPath(folder), path);
}

/** As given and with links followed, for another machine, which cannot follow them. */
export function listAllowedFolders(): string[] {
  const { allowedFolders } = readSettings();
  return [...new Set([...allowedFolders, ...allowedFolders.filter((folder) => existsSync(folder)).map(realPath)])];
}

/** Holds the files of the sample data. */
export function sampleFolder(): string {
  return join(readSettings().dataDir, "sample");
}

/** Whether the server may read or write there. Its own data folder is never allowed, apart from the sample's files. */
export function isAllowedPath(given: string): boolean {
  const { allowedFolders, dataDir } = readSettings();
  let path: string;
  try {
    path = realPath(resolve(given));
  } catch {
    // Links in a circle, or a folder that may not be entered.
    return false;
  }
  if (isWithin(dataDir, path)) return isWithin(sampleFolder(), path);
  return allowedFolders.some((folder) => isWithin(folder, path));
}

/** The server's fence for the engine. Its message does not say where a link leads, nor whether the path exists. */
export function requireAllowedPath(path: string): void {
  if (isAllowedPath(path)) return;
  throw new SluiceError(
    "forbidden",
    `${resolve(path)} is outside the folders that may be used, or leads out of them. An operator allows one with \`--allow-folder FOLDER\`, on \`sluice serve\` or \`sluice worker\`.`,
  );
}
