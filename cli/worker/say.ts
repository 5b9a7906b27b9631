import { printProgress } from "@/cli/terminal";

/** A worker runs for weeks, so each line has its time. */
export function say(text: string): void {
  printProgress(`${new Date().toISOString()} ${text}`);
}
