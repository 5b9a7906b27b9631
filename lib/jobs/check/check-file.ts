// Runs a contract's file and keeps its runs for the server. `sluice check` and the server's own children both do this.
import { hash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { checkContract } from "@/lib/engine/check-contract";
import type { CheckRequest, Finished } from "@/lib/engine/request";
import type { ContractFile } from "@/lib/platform/contract-file";
import { contractVersion } from "@/lib/platform/contract-version";
import { readSettings } from "@/lib/platform/settings";
import { type AskMark, Marks } from "./marks";
import { Outbox } from "./outbox";

export interface FileCheck
  extends Pick<
    CheckRequest,
    | "input"
    | "out"
    | "delivery"
    | "dryRun"
    | "limits"
    | "onProgress"
    | "findConnection"
    | "partition"
    | "allRows"
    | "startAt"
    | "task"
    | "signal"
  > {
  path: string;
  file: ContractFile;
  environment?: string;
  /** Without one, quarantined rows are not collected. */
  outbox?: Outbox;
  /** Asks the server, which knows of runs on other machines. */
  askMark?: AskMark;
  /** Called while the run's rows can still be read, before it is kept. */
  onChecked?(finished: Finished): Promise<void>;
  /** Called once the run is in the outbox, and before its delivery is remembered as done. */
  onKept?(finished: Finished): Promise<void>;
}

function homeOf(path: string, dataset: string, environment: string | undefined): string {
  const name = hash("sha256", `${resolve(path)}\n${dataset}\n${environment}`, "hex").slice(0, 16);
  return join(readSettings().dataDir, "checks", name);
}

export function outboxOf(path: string, dataset: string, environment: string | undefined): Outbox {
  return new Outbox(join(homeOf(path, dataset, environment), "outbox"), environment);
}

export function marksFileOf(path: string, dataset: string, environment: string | undefined): string {
  return join(homeOf(path, dataset, environment), "marks.json");
}

export function checkFile({
  path,
  file,
  environment,
  outbox,
  askMark,
  onChecked,
  onKept,
  ...request
}: FileCheck): Promise<void> {
  const { contract, text, table } = file;
  const memory = `deliveries-${hash("sha256", request.out ?? "", "hex").slice(0, 8)}.json`;
  const marks = new Marks(marksFileOf(path, contract.dataset, environment), askMark);
  return checkContract({
    ...request,
    contract,
    version: contractVersion(text),
    base: dirname(resolve(path)),
    memoryFile: join(homeOf(path, contract.dataset, environment), memory),
    findMark: (key) => marks.find(key),
    newRowsFile: outbox && (() => outbox.newRowsFile()),
    async onChecked(finished): Promise<void> {
      await onChecked?.(finished);
      const { run, profile, rowsFile } = finished;
      const mark = finished.mark && marks.following(finished.mark);
      outbox?.keep({ run, profile, mark, contract: { text, table, file: resolve(path) } }, rowsFile);
      if (mark && !request.dryRun) marks.keep(mark);
      await onKept?.(finished);
    },
  }).finally(() => outbox?.dropDrafts());
}
