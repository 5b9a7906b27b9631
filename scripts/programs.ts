// Finds and installs the programs that the tests need.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run } from "./run";

export const IS_ROOT = process.getuid?.() === 0;

export function findProgram(names: string[], alsoIn: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...alsoIn];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function canInstallPackages(): boolean {
  return Boolean(findProgram(["apt-get"]) && (IS_ROOT || findProgram(["sudo"])));
}

export function installPackage(name: string): void {
  if (!canInstallPackages()) {
    console.error(`The tests need ${name}. Install it and put it on PATH.`);
    process.exit(2);
  }
  console.error(`Installing ${name} with apt-get…`);
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", name]]) {
    const command = [
      "DEBIAN_FRONTEND=noninteractive",
      "apt-get",
      "--quiet",
      "--option=DPkg::Lock::Timeout=300",
      ...args,
    ];
    if (IS_ROOT) run("env", command);
    else run("sudo", ["env", ...command]);
  }
}
