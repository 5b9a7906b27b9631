import { join } from "node:path";

const shared = globalThis as { sluiceRoot?: string };

/** Bundled code cannot tell where it was installed, so the command that starts it says. */
export function setInstallRoot(folder: string): void {
  shared.sluiceRoot = folder;
}

/** A file that ships with Sluice. Tests and scripts run from the checkout. */
export function installedPath(...parts: string[]): string {
  return join(shared.sluiceRoot ?? process.cwd(), ...parts);
}
