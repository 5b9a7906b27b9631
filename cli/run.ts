import { setTimeout as sleep } from "node:timers/promises";
import { Duration } from "@/lib/model/contract/values";
import { isSluiceError, parseOrExplain, SluiceError } from "@/lib/model/errors";
import { DatasetName, Environment } from "@/lib/model/fields";
import { datasetApiPath, datasetLink, withQuery } from "@/lib/model/links";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import type { Run } from "@/lib/model/report";
import { isActive } from "@/lib/model/tasks";
import type { RunView } from "@/lib/model/views/runs";
import type { TaskView } from "@/lib/model/views/schedule";
import { describeChecks } from "./check/describe-checks";
import { startProgress } from "./check/progress";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { EXIT, OUTCOME_COLOURS } from "./exit";
import type { Server } from "./local-server";
import { plain, printProblem, printProgress, styled, wrapped } from "./terminal";

interface RunOptions {
  wait?: boolean;
  timeout: string;
  environment?: string;
  json?: boolean;
}

const ANSWER_MS = 30_000;
const RETRY_MS = 1000;

/** The task outlives a restart of the server, so waiting does too. */
async function awaitEnd(first: Server, queued: TaskView, timeoutMs: number): Promise<TaskView> {
  const { dataset, environment, id } = queued;
  const path = withQuery(datasetApiPath(dataset, `/tasks/${id}`), { environment, wait: 1 });
  const deadline = performance.now() + timeoutMs;
  const progress = startProgress();
  let [task, server]: [TaskView, Server | undefined] = [queued, first];
  while (isActive(task) && performance.now() < deadline) {
    try {
      server ??= await connect();
      task = await call<TaskView>(server, { method: "GET", path, signal: AbortSignal.timeout(ANSWER_MS) });
      if (isActive(task)) progress.show(task.sentence.replace(/\.$/, ""), task.share ?? undefined);
    } catch (error) {
      // The local token dies with its server, and the next server leaves a new one.
      const mayPass = process.env.SLUICE_TOKEN
        ? /^(unavailable|internal)$/
        : /^(unavailable|internal|unauthenticated)$/;
      if (!isSluiceError(error) || !mayPass.test(error.code)) throw error;
      progress.show("Waiting for the server", undefined);
      server = undefined;
      await sleep(RETRY_MS);
    }
  }
  progress.clear();
  return task;
}

function describeRun(view: RunView, isOneOfMany: boolean): string[] {
  // The API says null where the engine's own records say nothing.
  const run: Run = JSON.parse(JSON.stringify(view), (_, value) => value ?? undefined);
  const title = isOneOfMany && run.delivery ? [styled("dim", plain(`Delivery ${run.delivery}`))] : [];
  return [...title, ...describeChecks({ run, origins: new Map() }, {})];
}

function describeTask({ dataset, sentence, outcome, state, runs }: TaskView): string {
  if (!outcome) return `${plain(dataset)} is ${state}.`;
  return [
    styled("bold", plain(dataset)),
    ...wrapped(plain(sentence)).map((line) => styled(OUTCOME_COLOURS[outcome], line)),
    // A run that names no contract only repeats why the task failed.
    ...runs.filter(({ contract }) => contract).flatMap((each) => describeRun(each, runs.length > 1)),
  ].join("\n");
}

export async function run(given: string, options: RunOptions): Promise<void> {
  if (/\.ya?ml$/i.test(given)) {
    throw new SluiceError(
      "invalid",
      `${given} is a file, and this takes a dataset's name. Register the file with \`sluice contract push\`, or run it here with \`sluice check\`.`,
    );
  }
  const name = parseOrExplain(DatasetName, given, "The dataset");
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const timeoutMs = parseOrExplain(Duration, options.timeout, "--timeout");
  const server = await connect();
  const path = withQuery(datasetApiPath(name, "/tasks"), { environment });
  const queued = await call<TaskView>(server, {
    method: "POST",
    path,
    body: {},
    signal: AbortSignal.timeout(ANSWER_MS),
  });
  const task = options.wait ? await awaitEnd(server, queued, timeoutMs) : queued;

  console.log(options.json ? JSON.stringify(task, null, 2) : describeTask(task));
  if (task.notice) printProblem(task.notice);
  const place = {
    tab: "runs",
    run: task.run,
    environment: task.environment !== DEFAULT_ENVIRONMENT && task.environment,
  };
  printProgress(`See ${server.url}${datasetLink(task.dataset, place)}`);
  if (!options.wait) return;
  if (!task.outcome) throw new SluiceError("unavailable", `It had not ended after ${options.timeout}, and goes on.`);
  process.exitCode = EXIT[task.outcome];
}
