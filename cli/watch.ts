import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Line } from "@/lib/jobs/watch/reporter";
import { watchContracts } from "@/lib/jobs/watch/watch";
import { parseOrExplain } from "@/lib/model/errors";
import { Environment, Label } from "@/lib/model/fields";
import { formatCount } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { readContractFile } from "@/lib/platform/contract-file";
import { endWith, tidyUpOnSignals } from "./check/ending";
import { type LimitOptions, limitsOf } from "./check/limits";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { findConnection } from "./client/connections";
import { EXIT } from "./exit";
import type { Server } from "./local-server";
import { printProgress } from "./terminal";
import { describeWindow, windowAsJson } from "./watch/describe";

interface WatchOptions extends LimitOptions {
  drain?: boolean;
  name?: string;
  environment?: string;
  json?: boolean;
}

const ANSWER_MS = 60_000;

/** A server on this machine may come back on another port, so it is looked for again after a failure. */
function postIn(environment: string | undefined): Line["post"] {
  let server: Server | undefined;
  return async <Answer>(door: string, body: object): Promise<Answer> => {
    const reached = server ?? (await connect());
    server = undefined;
    const path = withQuery(`/api/v1/${door}`, { environment });
    const answer = await call<Answer>(reached, { method: "POST", path, body, signal: AbortSignal.timeout(ANSWER_MS) });
    server = reached;
    return answer;
  };
}

/** The first signal ends the present window and reports it. A second ends the process, which loses nothing either. */
function stopOnSignals(): AbortSignal {
  const stop = new AbortController();
  const onSignal = (): void => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, onSignal);
    tidyUpOnSignals();
    stop.abort();
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, onSignal);
  return stop.signal;
}

export async function watch(paths: string[], options: WatchOptions): Promise<void> {
  const files = paths.map((path) => ({ path, file: readContractFile(path, undefined) }));
  const name = parseOrExplain(Label.max(200), options.name ?? `${hostname()}:${process.pid}`, "--name");
  for (const promise of files.flatMap(({ file }) => file.unenforced)) printProgress(`Not enforced: ${promise}`);
  const said = new Map<string, string | undefined>();
  const stopping = stopOnSignals();
  const { orders, bytesReceived } = await watchContracts({
    ...{ files, findConnection, stopping, limits: limitsOf(options), drain: options.drain ?? false },
    watcher: { id: randomUUID(), name },
    post: postIn(parseOrExplain(Environment.optional(), options.environment, "--environment")),
    onNews(subject, text): void {
      if (text && text !== said.get(subject)) printProgress(text);
      said.set(subject, text);
    },
    onCounted({ contract }, window, orders): void {
      console.log((options.json ? windowAsJson : describeWindow)(contract, window, orders));
    },
  });
  printProgress(`${stopping.aborted ? "Stopped" : "Caught up"}, after ${formatCount(bytesReceived)} bytes from Kafka.`);
  if (stopping.aborted) return;
  if (orders.some(({ failing }) => failing.length > 0)) endWith(EXIT.badData);
  else if (orders.some(({ broken, isSuperseded }) => broken.length > 0 || isSuperseded)) endWith(EXIT.couldNotTell);
}
