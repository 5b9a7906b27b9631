import { setFlagsFromString } from "node:v8";
import { handBackTasks } from "@/lib/jobs/schedule";
import { startJobs } from "@/lib/jobs/start";
import { outageOf } from "@/lib/platform/outage";
import { removeAbandonedScratch } from "@/lib/platform/scratch";
import { localToken } from "@/lib/platform/secrets";
import { readSettings } from "@/lib/platform/settings";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { issueSetupLink } from "@/lib/services/access/invitations/issue";
import { SYSTEM } from "@/lib/services/authorise";
import { readRetentionDays } from "@/lib/services/retention/setting";
import { readRunLimits } from "@/lib/services/schedule/limits";
import { announceLocalServer, withdrawLocalServer } from "./local-server";
import { allowFolders } from "./server/allow-folders";
import { checkSettings, parsePort } from "./server/check-settings";
import { explainStoreFailure } from "./server/store-failure";
import { startWebServer } from "./server/web";
import { printProgress, styled } from "./terminal";

interface ServeOptions {
  port: string;
  host: string;
  demo?: boolean;
  allowFolder?: string[];
  /** Compile pages as they are asked for. For `npm run dev`. */
  dev?: boolean;
}

async function loadDemo(): Promise<void> {
  printProgress("Loading the sample data…");
  const { loadSample } = await import("@/lib/services/sample/load");
  await loadSample(SYSTEM, {});
}

function printWelcome(origin: string, storedIn: string, setupLink: string | undefined): void {
  const lines = [
    `Sluice is running at ${styled(["bold", "cyan"], origin)}`,
    styled("dim", `Its data is in ${storedIn}`),
  ];
  if (setupLink)
    lines.push("", "Open this one-time link to create the admin account:", styled(["bold", "cyan"], setupLink));
  console.log(`\n${lines.map((line) => line && `  ${line}`).join("\n")}\n`);
}

/** The listeners stay, because Ctrl-C under npm arrives twice and the second must not cut the shutdown short. */
function untilAskedToStop(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, resolve);
  });
}

async function serveUntilStopped({ port, host, demo, allowFolder = [], dev = false }: ServeOptions): Promise<void> {
  // On a roomy machine V8 lets garbage grow to four times what is live. This nearly halves the server's memory.
  setFlagsFromString("--heap-growing-percent=25");
  allowFolders(allowFolder);
  const settings = readSettings();
  const { dataDir, databaseUrl, publicUrl } = settings;
  const address = { host, port: parsePort(port) };
  checkSettings(settings, host);
  // Refuses a faulty limit now, and not at the first run.
  readRunLimits();
  readRetentionDays();
  await openStore(settings).catch((error: NodeJS.ErrnoException) => {
    throw outageOf(error) ?? explainStoreFailure(error, settings);
  });
  // The store's lock shows that no other server uses them, and they may be what filled the disk.
  if (!databaseUrl) await removeAbandonedScratch(0);
  const web = await startWebServer({ ...address, dev, publicUrl });
  if (demo) await loadDemo();
  const jobs = await startJobs();
  const askedToStop = untilAskedToStop();
  const local = { url: web.url, token: localToken() };
  announceLocalServer(dataDir, local);
  const origin = new URL(publicUrl ?? web.url).origin;
  printWelcome(origin, databaseUrl ? "PostgreSQL" : dataDir, await issueSetupLink(origin));

  await askedToStop;
  printProgress("Stopping…");
  withdrawLocalServer(dataDir, local);
  await web.stop();
  await jobs.stop();
  await handBackTasks();
  await closeStore();
  // Next keeps timers of its own.
  process.exit();
}

export function serve(options: ServeOptions): Promise<void> {
  // The log may be a file on a disk that fills up.
  process.stderr.on("error", () => undefined);
  return serveUntilStopped(options).catch((error: unknown) => {
    throw outageOf(error) ?? error;
  });
}
