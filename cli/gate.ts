import { Duration } from "@/lib/model/contract/values";
import { parseOrExplain } from "@/lib/model/errors";
import { DatasetName, Environment } from "@/lib/model/fields";
import { Since } from "@/lib/model/gate/since";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import { isoTime } from "@/lib/model/time";
import type { GateView } from "@/lib/model/views/gate";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { EXIT } from "./exit";
import { describeGate } from "./gate/describe";
import { waitForAnswer } from "./gate/wait";
import { printProblem } from "./terminal";

interface GateOptions {
  inputs?: boolean;
  since?: string;
  wait?: string | true;
  environment?: string;
  json?: boolean;
}

const DEFAULT_WAIT = "1h";
const ANSWER_MS = 30_000;
const EXIT_OF = { open: EXIT.ok, closed: EXIT.badData, unknown: EXIT.couldNotTell };

export async function gate(dataset: string, options: GateOptions): Promise<void> {
  const { inputs, json } = options;
  // Worked out once, so that `today` or `6h` does not move during a wait.
  const since = parseOrExplain(Since.optional(), options.since, "--since");
  const wait = options.wait === true ? DEFAULT_WAIT : options.wait;
  const waitMs = parseOrExplain(Duration.optional(), wait, "--wait");
  const path = withQuery(datasetApiPath(parseOrExplain(DatasetName, dataset, "The dataset's name"), "/gate"), {
    inputs,
    since: since === undefined ? undefined : isoTime(since),
    environment: parseOrExplain(Environment.optional(), options.environment, "--environment"),
  });
  const ask = async (): Promise<GateView> =>
    call<GateView>(await connect(), { method: "GET", path, signal: AbortSignal.timeout(ANSWER_MS) });
  const isFinal = ({ state, awaited }: GateView): boolean =>
    state === "open" || (state === "closed" && since !== undefined && awaited === 0);

  const answer = waitMs === undefined ? await ask() : await waitForAnswer(ask, isFinal, waitMs);
  const timedOut = waitMs !== undefined && !isFinal(answer);
  console.log(json ? JSON.stringify({ ...answer, timedOut }, null, 2) : describeGate(answer, Boolean(inputs)));
  if (timedOut) printProblem(`Gave up after waiting ${wait}.`);
  // Whatever was wrong before the awaited result says nothing of that result.
  process.exitCode = timedOut && answer.awaited > 0 ? EXIT.couldNotTell : (EXIT_OF[answer.state] ?? EXIT.couldNotTell);
}
