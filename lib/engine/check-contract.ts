// Chooses what to check, and publishes what passes.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { suggest } from "@/lib/model/contract/faults";
import { type Rule, rulesOf } from "@/lib/model/contract/rules";
import { type Contract, modeOf, type Source } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { type Checked, checkDelivery, type Drafts } from "./check-delivery";
import { digestControl } from "./duckdb/control-digests";
import type { Subject } from "./duckdb/evaluate";
import { joinParquet } from "./duckdb/outputs";
import { type SessionOptions, withSession } from "./duckdb/session";
import {
  type Delivery,
  deliveriesOf,
  deliveryOfInput,
  isDue,
  type Judged,
  readJudged,
  writeJudged,
} from "./files/deliveries";
import { byName, findFiles, noFiles, type SourceFile } from "./files/find";
import { deliveryFileName, moveIntoPlace, withTarget } from "./files/target";

export interface CheckRequest extends Pick<SessionOptions, "limits" | "onProgress"> {
  contract: Contract;
  version: string;
  /** The folder that the contract's paths are relative to. */
  base: string;
  /** Absolute paths, in place of the contract's source and target. */
  input?: string;
  out?: string;
  delivery?: string;
  dryRun?: boolean;
  /** Remembers which deliveries were judged, when there is no target to keep that in. */
  memoryFile: string;
  /** Gives a new file for a run's quarantined rows. Without it they are not collected. */
  newRowsFile?(): string;
  /** Called once a run's outputs are in place, and before it is remembered as done. */
  onChecked(checked: Checked & { rowsFile?: string; publishedTo?: string }): Promise<void>;
}

type Common = Omit<Subject, "files" | "delivery" | "published" | "isNewest">;
type Finished = Parameters<CheckRequest["onChecked"]>[0];

function otherSourceOf(rule: Rule): Source[] {
  return rule.test === "references" ? [rule.source] : rule.test === "reconcile" ? [rule.reconciliation.against] : [];
}

function sourceOf({ contract, input }: CheckRequest): Source {
  if (!input && !contract.source)
    throw new SluiceError("invalid", "The contract has no source. Add one, or name a file with --input.");
  if (!input) return contract.source as Source;
  const table = /\.(duckdb|ddb|db)$/i.test(input)
    ? (contract.source?.table ?? contract.dataset.split(".").at(-1))
    : undefined;
  return {
    ...contract.source,
    path: input,
    table,
    format: /\.parquet$/i.test(input) ? undefined : contract.source?.format,
  };
}

function stampOf(files: SourceFile[]): string {
  return files.map(({ stamp }) => stamp).join("\n");
}

/** What each delivery would be judged on now. A control file that cannot be read counts as unchanged. */
async function groundsOf(
  request: CheckRequest,
  { otherFiles }: Common,
  deliveries: Delivery[],
  judged: Map<string, Judged>,
): Promise<(delivery: Delivery) => Omit<Judged, "stopped">> {
  const controls = request.contract.reconcile.map(({ against }) => ({ against, files: otherFiles.get(against) ?? [] }));
  const digests: (Map<string, string> | undefined)[] = [];
  for (const { against, files } of controls.filter(({ against }) => against.delivery)) {
    const options = {
      limits: request.limits,
      files: files.map(({ path }) => path),
      timezone: request.contract.timezone,
    };
    digests.push(
      files.length > 0
        ? await withSession(options, (session) => digestControl(session, against, files, deliveries[0]?.name ?? ""))
        : undefined,
    );
  }
  const rules = `${request.version} ${stampOf(controls.flatMap(({ against, files }) => (against.delivery ? [] : files)))}`;
  return ({ name, files }) => ({
    files: stampOf(files),
    control: digests.includes(undefined)
      ? (judged.get(name)?.control ?? "")
      : digests.map((digest) => digest?.get(name)).join(),
    rules,
  });
}

function chosenDeliveries(request: CheckRequest, files: SourceFile[]): { all: Delivery[]; chosen?: Delivery[] } {
  const { contract, base, input, delivery } = request;
  if (input) {
    const all = [{ name: delivery ?? deliveryOfInput(input, contract.source, base), files }];
    return { all, chosen: all };
  }
  const all = deliveriesOf(files);
  if (delivery === undefined) return { all };
  const chosen = all.filter(({ name }) => name === delivery);
  if (chosen.length > 0) return { all, chosen };
  throw new SluiceError(
    "not_found",
    `There is no delivery named "${delivery}".${suggest(
      delivery,
      all.map(({ name }) => name),
    )}`,
  );
}

/** `--out` holds the rows of all the deliveries that one check took. */
async function publishOut(request: CheckRequest, out: string, drafts: Drafts[]): Promise<void> {
  const wholes = [];
  for (const kind of ["quarantined", "accepted"] as const) {
    const parts = drafts.flatMap((each) => each[kind] ?? []);
    const whole = parts.length > 1 ? `${parts[0]}.whole` : parts[0];
    if (whole && parts.length > 1) {
      const options = {
        limits: request.limits,
        files: parts,
        outputFiles: [whole],
        timezone: request.contract.timezone,
      };
      await withSession(options, (session) => joinParquet(session, parts, whole));
    }
    if (whole) wholes.push({ whole, path: join(out, `${kind}.parquet`) });
  }
  for (const { whole, path } of wholes) moveIntoPlace(whole, path);
}

async function load(
  request: CheckRequest,
  common: Common,
  files: SourceFile[],
  target: string | undefined,
  draftFolder?: string,
): Promise<void> {
  const { out, dryRun } = request;
  const { all, chosen } = chosenDeliveries(request, files);
  const inTarget = (): SourceFile[] => (target ? findFiles({ path: "*.parquet" }, target) : []);
  const remembers = !request.input && common.source.path.includes("{delivery}");
  const memoryFile = target ? join(target, ".sluice-deliveries") : request.memoryFile;
  const judged = remembers ? readJudged(memoryFile) : new Map<string, Judged>();
  const grounds = remembers ? await groundsOf(request, common, all, judged) : undefined;
  const wasLost = ({ name }: Delivery): boolean =>
    Boolean(target) && judged.get(name)?.stopped === false && !existsSync(join(target ?? "", deliveryFileName(name)));
  const due =
    chosen ??
    all.filter((delivery) => !grounds || isDue(judged.get(delivery.name), grounds(delivery)) || wasLost(delivery));
  const newest = [...all.map(({ name }) => name), ...judged.keys()].sort(byName).at(-1);

  async function finish(delivery: Delivery, finished: Finished): Promise<void> {
    await request.onChecked(finished);
    if (!grounds || dryRun || finished.interrupted) return;
    writeJudged(
      memoryFile,
      judged.set(delivery.name, { ...grounds(delivery), stopped: Boolean(finished.run.stopped) }),
    );
  }

  const held: { delivery: Delivery; drafts: Drafts; finished: Finished }[] = [];
  for (const [position, delivery] of (due.length > 0 ? due : all.slice(-1)).entries()) {
    const fileName = deliveryFileName(delivery.name);
    const draft = (kind: string): string | undefined => draftFolder && join(draftFolder, `${kind}-${position}`);
    const drafts = {
      accepted: draft("accepted"),
      quarantined: out && draft("quarantined"),
      rows: request.newRowsFile?.(),
    };
    const earlier = held.flatMap(({ drafts: { accepted = "" }, finished }) =>
      finished.run.stopped ? [] : findFiles({ path: basename(accepted), format: "parquet" }, dirname(accepted)),
    );
    const published = [...inTarget().filter(({ name }) => name !== fileName), ...earlier];
    const checked = await checkDelivery(
      { ...common, files: delivery.files, delivery: delivery.name, published, isNewest: delivery.name === newest },
      drafts,
      request,
    );
    const publishes = drafts.accepted && !checked.run.stopped;
    const finished = { ...checked, rowsFile: drafts.rows, publishedTo: publishes ? (out ?? target) : undefined };
    if (out && draftFolder) held.push({ delivery, drafts, finished });
    else {
      if (publishes && target) moveIntoPlace(drafts.accepted ?? "", join(target, fileName));
      await finish(delivery, finished);
    }
  }
  if (out)
    await publishOut(
      request,
      out,
      held.flatMap(({ drafts, finished }) => (finished.run.stopped ? [] : drafts)),
    );
  for (const { delivery, finished } of held) await finish(delivery, finished);
}

/** Runs a contract on its files: the deliveries that are new or changed, or else the newest again. */
export async function checkContract(request: CheckRequest): Promise<void> {
  const { contract, base, out, dryRun } = request;
  const source = sourceOf(request);
  const files = findFiles(source, base);
  if (files.length === 0) throw noFiles(source, base);
  const rules = rulesOf(contract);
  const otherFiles = new Map(rules.flatMap(otherSourceOf).map((other) => [other, findFiles(other, base)]));
  const common: Common = {
    contract,
    version: request.version,
    source,
    rules,
    base,
    otherFiles,
    mode: modeOf(contract),
    now: Date.now(),
  };

  if (common.mode === "audit") {
    if (out)
      throw new SluiceError(
        "invalid",
        "An audit removes nothing, so it has no rows for --out. Set mode: load in the contract.",
      );
    const checked = await checkDelivery(
      { ...common, files, delivery: undefined, published: [], isNewest: true },
      {},
      request,
    );
    return request.onChecked(checked);
  }
  const target = out || !contract.target ? undefined : resolve(base, contract.target.path);
  const folder = dryRun ? undefined : (out ?? target);
  if (!folder) return load(request, common, files, target);
  const onWait = (): void => request.onProgress?.(`Waiting for another load into ${folder}`, undefined);
  return withTarget(folder, onWait, (drafts) => load(request, common, files, target, drafts));
}
