// Which deliveries a check takes, and the memory of those that were judged.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { suggest } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import type { Checked } from "./check-delivery";
import { digestControl } from "./duckdb/reconcile/control-digests";
import { withSession } from "./duckdb/session";
import {
  type Delivery,
  deliveriesOf,
  deliveriesOfInput,
  type Grounds,
  isDue,
  isNewestOf,
  type Judged,
  readJudged,
  writeJudged,
} from "./files/deliveries";
import { findFiles, type SourceFile } from "./files/find";
import { deliveryFileName } from "./files/target";
import type { CheckRequest, Feed } from "./request";
import { stopsLoad } from "./verdicts";

export interface Agenda {
  /** Oldest first. */
  deliveries: Delivery[];
  /** Of all the deliveries, whether or not they are taken now. */
  isNewest(delivery: Delivery): boolean;
  /** Call before replacing what a delivery published. It is then due until it is remembered, so a kill loses no run. */
  reopen(delivery: Delivery): void;
  /** All of them or, after a kill, none. */
  remember(results: Iterable<[Delivery, Checked]>): void;
}

function stampOf(files: SourceFile[]): string {
  return files.map(({ stamp }) => stamp).join("\n");
}

/** What each delivery would be judged on now. A control file that cannot be read counts as unchanged. */
async function findGrounds(
  { contract, version, limits }: CheckRequest,
  { otherFiles, rules }: Feed,
  anyDelivery: string,
  judged: Map<string, Judged>,
): Promise<(delivery: Delivery) => Grounds> {
  const digests: (Map<string, string> | undefined)[] = [];
  const wholeControls: SourceFile[] = [];
  for (const { against } of contract.reconcile) {
    const files = otherFiles.get(against) ?? [];
    const options = { limits, files: files.map(({ path }) => path), timezone: contract.timezone };
    if (!against.delivery) wholeControls.push(...files);
    else if (files.length === 0) digests.push(undefined);
    else digests.push(await withSession(options, (session) => digestControl(session, against, files, anyDelivery)));
  }
  const referredTo = rules.flatMap((rule) => (rule.test === "references" && otherFiles.get(rule.source)) || []);
  return ({ name, files }) => ({
    files: stampOf(files),
    control: digests.includes(undefined)
      ? (judged.get(name)?.control ?? "")
      : digests.map((digest) => digest?.get(name)).join(),
    rules: `${version} ${stampOf(wholeControls)}`,
    references: stampOf(referredTo),
  });
}

function deliveryNamed(name: string, all: Delivery[]): Delivery {
  const found = all.find((delivery) => delivery.name === name);
  if (found) return found;
  const names = all.map((delivery) => delivery.name);
  throw new SluiceError("not_found", `There is no delivery named "${name}".${suggest(name, names)}`);
}

type Choice = Pick<CheckRequest, "contract" | "base" | "input" | "delivery">;

function chosenByHand({ contract, base, input, delivery }: Choice, files: SourceFile[]): Delivery[] | undefined {
  if (!input) return delivery === undefined ? undefined : [deliveryNamed(delivery, deliveriesOf(files))];
  return delivery === undefined ? deliveriesOfInput(input, files, contract.source, base) : [{ name: delivery, files }];
}

/** The one that was asked for, or else the newest. There must be files. */
export function chooseDelivery(choice: Choice, files: SourceFile[]): Delivery {
  return (chosenByHand(choice, files) ?? deliveriesOf(files)).at(-1) as Delivery;
}

/** `--out` holds what the last check took, so a rerun takes all of that again and loses none of it. */
function takenAgain(landed: Delivery[], judged: Map<string, Judged>, out: string | undefined): Delivery[] {
  const checkedAt = ({ name }: Delivery): number => judged.get(name)?.checkedAt ?? 0;
  const last = landed.reduce((latest, each) => Math.max(latest, checkedAt(each)), 0);
  return out ? landed.filter((each) => checkedAt(each) === last) : landed.slice(-1);
}

export async function agendaOf(request: CheckRequest, feed: Feed, target: string | undefined): Promise<Agenda> {
  const {
    contract: { source },
    base,
    input,
    out,
    dryRun,
  } = request;
  const chosen = chosenByHand(request, feed.files);
  if (!source?.path?.includes("{delivery}")) {
    const deliveries = chosen ?? deliveriesOf(feed.files);
    return { deliveries, isNewest: (each) => each === deliveries.at(-1), reopen() {}, remember() {} };
  }

  const landed = deliveriesOf(input ? findFiles(source, base) : feed.files);
  const memoryFile = target ? join(target, ".sluice-deliveries") : request.memoryFile;
  const judged = readJudged(memoryFile);
  const groundsOf = await findGrounds(request, feed, (landed[0] ?? chosen?.[0])?.name ?? "", judged);
  const wasLost = ({ name }: Delivery): boolean =>
    target !== undefined && judged.get(name)?.stopped === false && !existsSync(join(target, deliveryFileName(name)));
  const due = landed.filter((each) => isDue(judged.get(each.name), groundsOf(each)) || wasLost(each));
  const deliveries = chosen ?? (due.length > 0 ? due : takenAgain(landed, judged, out));
  const names = [...new Set([...judged.keys(), ...[...landed, ...deliveries].map(({ name }) => name)])];
  function judgementOf(delivery: Delivery, { run }: Checked): Judged {
    // By the files that landed, so that a resend given by hand is not undone by the file that it mends.
    const grounds = groundsOf(landed.find(({ name }) => name === delivery.name) ?? delivery);
    const stoppedByReference = feed.rules.some(
      (rule) =>
        rule.test === "references" && run.checks.some((result) => result.name === rule.name && stopsLoad(rule, result)),
    );
    return { ...grounds, stopped: Boolean(run.stopped), stoppedByReference, checkedAt: feed.now };
  }
  return {
    deliveries,
    isNewest: ({ name }) => isNewestOf(names, name),
    reopen({ name }): void {
      const before = judged.get(name);
      if (before) writeJudged(memoryFile, judged.set(name, { ...before, files: "" }));
    },
    remember(results): void {
      const concluded = [...results].filter(([, { interrupted }]) => !interrupted);
      if (dryRun || concluded.length === 0) return;
      for (const [delivery, checked] of concluded) judged.set(delivery.name, judgementOf(delivery, checked));
      writeJudged(memoryFile, judged);
    },
  };
}
