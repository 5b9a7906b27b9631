// The runner's side of a task: what `sluice check` does, kept to the allowed folders and to the dataset.
import { dirname, relative } from "node:path";
import { fenced } from "@/lib/engine/files/fence";
import { headline } from "@/lib/engine/headline";
import type { Finished } from "@/lib/engine/request";
import { outcomeOf } from "@/lib/engine/verdicts";
import { checkFile, outboxOf } from "@/lib/jobs/check/check-file";
import { collectQuarantine } from "@/lib/jobs/check/collect-quarantine";
import type { Connection } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import type { FoundMark } from "@/lib/model/marks";
import { requireRunnable } from "@/lib/model/task";
import type { Reply, TaskRun } from "@/lib/model/task-protocol";
import { requireAllowedPath } from "@/lib/platform/allowed-folders";
import { parseContractFile, readAllowedContractText } from "@/lib/platform/contract-file";
import type { ChildNote, Work } from "./desk";

const SET_BY = { seconds: "SLUICE_RUN_TIMEOUT", memoryMib: "SLUICE_RUN_MEMORY" };

function summarise({ run, publishedTo }: Finished, base: string): TaskRun {
  const { id, delivery, checks } = run;
  const outcome = outcomeOf(checks);
  const failed = checks.flatMap(({ name, status }) => (status === "fail" ? name : []));
  const error = outcome === "couldNotTell" && checks.find(({ status }) => status === "error")?.message;
  const cause = failed.length > 0 ? `${formatList(failed)} failed.` : error;
  const sentence = [headline(run, publishedTo && (relative(base, publishedTo) || ".")), cause];
  return { id, delivery, outcome, sentence: sentence.filter(Boolean).join(" ") };
}

export async function perform(
  work: Work,
  tell: (note: ChildNote) => Promise<Reply>,
  onProgress: (doing: string, share?: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const { file: path, environment, timeoutMs, memoryMib } = work;
  await tell({ type: "begin" });
  const file = parseContractFile(path, readAllowedContractText(path), work.table ?? undefined);
  const { dataset } = file.contract;
  if (!work.names.includes(dataset)) throw new SluiceError("invalid", `${path} is now another dataset's contract.`);
  requireRunnable(path, file.contract);

  const outbox = outboxOf(path, dataset, environment);
  async function ask<Answer>(note: ChildNote): Promise<Answer> {
    signal.throwIfAborted();
    const { answer, refusal } = await tell(note);
    if (refusal) throw new SluiceError(refusal.code, refusal.message);
    return answer as Answer;
  }
  const post = (door: string, body: string): Promise<unknown> => ask({ type: "post", door, body });
  const findConnection = (name: string): Promise<Connection> => ask({ type: "connection", name });
  // What an attempt that was killed had judged, and not yet sent.
  const refusals = await outbox.send(post, onProgress);
  await fenced(requireAllowedPath, () =>
    checkFile({
      path,
      file,
      environment,
      outbox,
      task: work.id,
      signal,
      findConnection,
      askMark: async (key) => (await ask<FoundMark>({ type: "mark", key })).mark,
      limits: { seconds: timeoutMs / 1000, memoryMib, setBy: SET_BY },
      onProgress,
      // Sent before the delivery is remembered, so that a server which never sees this outbox judges it again.
      async onKept(finished): Promise<void> {
        refusals.push(...(await outbox.send(post, onProgress)));
        await tell({ type: "reported", run: summarise(finished, dirname(path)) });
      },
    }),
  );
  await collectQuarantine({ contract: file.contract, findConnection, post, timeoutMs, signal, onProgress });
  if (refusals[0]) throw new SluiceError("invalid", refusals[0]);
}
