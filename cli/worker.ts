import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { counted, formatList } from "@/lib/model/format";
import { MOST_CONCURRENT, WorkerName } from "@/lib/model/views/workers";
import { listAllowedFolders } from "@/lib/platform/allowed-folders";
import { readSettings } from "@/lib/platform/settings";
import { readRunLimits } from "@/lib/services/schedule/limits";
import { version } from "@/package.json";
import { originOf, readToken } from "./client/connect";
import { allowFolders } from "./server/allow-folders";
import { say } from "./worker/say";
import { Servers } from "./worker/servers";
import { work } from "./worker/work";

interface WorkerOptions {
  allowFolder?: string[];
  server?: string[];
  concurrency?: string;
  name?: string;
}

const IN_RANGE = `takes a number from 1 to ${MOST_CONCURRENT}`;
const Concurrency = z.coerce.number(IN_RANGE).int(IN_RANGE).min(1, IN_RANGE).max(MOST_CONCURRENT, IN_RANGE);

function serversOf(given: string[] | undefined): Servers {
  const urls = (given ?? [process.env.SLUICE_URL ?? ""])
    .flatMap((list) => list.split(/[\s,]+/).filter(Boolean))
    .map((url) => originOf(url, given ? "--server" : "SLUICE_URL"));
  if (urls.length === 0) throw new SluiceError("invalid", "Give the server's address with --server or SLUICE_URL.");
  const token = readToken();
  if (token) return new Servers(urls, token);
  throw new SluiceError(
    "unauthenticated",
    `Set SLUICE_TOKEN to a worker token. Make one at ${urls[0]}/settings/tokens.`,
  );
}

export async function worker(options: WorkerOptions): Promise<void> {
  const servers = serversOf(options.server);
  allowFolders(options.allowFolder ?? []);
  const { allowedFolders } = readSettings();
  if (allowedFolders.length === 0)
    throw new SluiceError("invalid", "A worker runs only the contracts in folders given with --allow-folder.");
  // Also refuses a faulty limit now, and not at the first run.
  const limits = readRunLimits();
  const source = options.concurrency === undefined ? "SLUICE_RUN_CONCURRENCY" : "--concurrency";
  const concurrency = parseOrExplain(Concurrency, options.concurrency ?? limits.concurrency, source);
  const name = parseOrExplain(WorkerName, options.name ?? hostname(), "--name");

  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopping.abort());
  stopping.signal.addEventListener("abort", () => say("Stopping…"));
  say(`Worker ${name} runs up to ${counted(concurrency, "check")} at once, from ${formatList(allowedFolders, 5)}.`);
  const card = { worker: randomUUID(), name, version, concurrency, folders: listAllowedFolders() };
  await work(servers, card, stopping.signal);
  // A hand-back that no server answered may still be trying.
  process.exit();
}
