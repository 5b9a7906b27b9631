import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { readSettings } from "./settings";

/** With links followed, as far as the path exists. */
function real(path: string): string {
  return existsSync(path) || dirname(path) === path ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(real(folder), path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Holds the files of the sample data. */
export function sampleFolder(): string {
  return join(readSettings().dataDir, "sample");
}

/** Whether the server may read or write there. Its own data folder is never allowed, apart from the sample's files. */
export function isAllowedPath(given: string): boolean {
  const { allowedFolders, dataDir } = readSettings();
  const path = real(resolve(given));
  if (isWithin(dataDir, path)) return isWithin(sampleFolder(), path);
  return allowedFolders.some((folder) => isWithin(folder, path));
}
