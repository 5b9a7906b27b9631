// The runner's side of a task: what `sluice check` does, kept to the allowed folders and to the dataset.
import { dirname, relative } from "node:path";
import { fenced } from "@/lib/engine/files/fence";
import { headline } from "@/lib/engine/headline";
import type { Finished } from "@/lib/engine/request";
import { outcomeOf } from "@/lib/engine/verdicts";
import { checkFile, outboxOf } from "@/lib/jobs/check/check-file";
import type { Post } from "@/lib/jobs/check/outbox";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import { noSource, type TaskRun } from "@/lib/model/task";
import { requireAllowedPath } from "@/lib/platform/allowed-folders";
import { parseContractFile, readAllowedContractText } from "@/lib/platform/contract-file";
import type { Note, Reply, Work } from "./protocol";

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
  tell: (note: Note) => Promise<Reply>,
  onProgress: (doing: string, share?: number) => void,
): Promise<void> {
  const { file: path, environment, timeoutMs, memoryMib } = work;
  await tell({ type: "begin" });
  const file = parseContractFile(path, readAllowedContractText(path), work.table ?? undefined);
  const { dataset, source } = file.contract;
  if (!work.names.includes(dataset)) throw new SluiceError("invalid", `${path} is now another dataset's contract.`);
  if (!source) throw noSource(path);

  const outbox = outboxOf(path, dataset, environment);
  const post: Post = async (door, body) => {
    const refusal = await tell({ type: "post", door, body });
    if (refusal) throw new SluiceError(refusal.code, refusal.message);
  };
  // What an attempt that was killed had judged, and not yet sent.
  const refusals = await outbox.send(post, onProgress);
  await fenced(requireAllowedPath, () =>
    checkFile({
      path,
      file,
      environment,
      outbox,
      limits: { seconds: timeoutMs / 1000, memoryMib, setBy: SET_BY },
      onProgress,
      // Sent before the delivery is remembered, so that a server which never sees this outbox judges it again.
      async onKept(finished): Promise<void> {
        refusals.push(...(await outbox.send(post, onProgress)));
        await tell({ type: "reported", run: summarise(finished, dirname(path)) });
      },
    }),
  );
  if (refusals[0]) throw new SluiceError("invalid", refusals[0]);
}
