import { plain } from "@/cli/terminal";

/** A quick check shows nothing. */
const QUIET_MS = 1000;
const LOG_EVERY_MS = 5000;

export interface Progress {
  show(doing: string, share: number | undefined): void;
  clear(): void;
}

/** One line that is redrawn on a terminal, and a line now and then in a log. */
export function startProgress(): Progress {
  const start = performance.now();
  let loggedAt = -Infinity;
  let isDrawn = false;
  return {
    show(doing, share): void {
      const now = performance.now();
      if (now - start < QUIET_MS || !doing) return;
      const line = `${plain(doing)}… ${share === undefined ? "" : `${Math.floor(share * 100)}% `}(${Math.floor((now - start) / 1000)} s)`;
      if (process.stderr.isTTY) {
        process.stderr.write(`\r\x1b[K${line.slice(0, process.stderr.columns - 1)}`);
        isDrawn = true;
      } else if (now - loggedAt >= LOG_EVERY_MS) {
        console.error(line);
        loggedAt = now;
      }
    },
    clear(): void {
      if (isDrawn) process.stderr.write("\r\x1b[K");
      isDrawn = false;
    },
  };
}
