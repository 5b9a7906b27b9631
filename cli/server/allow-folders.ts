import { statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { printProblem } from "@/cli/terminal";
import { SluiceError } from "@/lib/model/errors";
import { isAllowedPath } from "@/lib/platform/allowed-folders";
import { readSettings } from "@/lib/platform/settings";

/** Adds to SLUICE_ALLOWED_FOLDERS, from which the pages' bundle and child processes read them. */
export function allowFolders(given: string[]): void {
  // An unset shell variable would otherwise allow the working folder.
  if (given.some((folder) => !folder.trim())) throw new SluiceError("invalid", "--allow-folder is empty.");
  const added = given.map((folder) => resolve(folder));
  const split = added.find((folder) => folder.includes(delimiter));
  if (split) throw new SluiceError("invalid", `--allow-folder takes one folder, with no "${delimiter}": ${split}.`);
  const folders = [...readSettings().allowedFolders, ...added];
  process.env.SLUICE_ALLOWED_FOLDERS = folders.join(delimiter);
  // Not refused, since a disk that is mounted late must not keep the dashboard down.
  for (const folder of folders) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      printProblem(`${folder} is allowed, but there is no such folder.`);
    else if (!isAllowedPath(folder)) printProblem(`${folder} is in Sluice's own data folder, which is never allowed.`);
  }
}
