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
  deliveryOfInput,
  type Grounds,
  isDue,
  type Judged,
  readJudged,
  writeJudged,
} from "./files/deliveries";
import { byName, type SourceFile } from "./files/find";
import { deliveryFileName } from "./files/target";
import type { CheckRequest, Feed } from "./request";

export interface Agenda {
  /** Oldest first. */
  deliveries: Delivery[];
  /** The newest of all, whether or not it is taken now. */
  newest: string | undefined;
  remember(delivery: Delivery, checked: Checked): void;
}

function stampOf(files: SourceFile[]): string {
  return files.map(({ stamp }) => stamp).join("\n");
}

/** What each delivery would be judged on now. A control file that cannot be read counts as unchanged. */
async function findGrounds(
  { contract, version, limits }: CheckRequest,
  { otherFiles }: Feed,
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
  return ({ name, files }) => ({
    files: stampOf(files),
    control: digests.includes(undefined)
      ? (judged.get(name)?.control ?? "")
      : digests.map((digest) => digest?.get(name)).join(),
    rules: `${version} ${stampOf(wholeControls)}`,
  });
}

function deliveryNamed(name: string, all: Delivery[]): Delivery {
  const found = all.find((delivery) => delivery.name === name);
  if (found) return found;
  const names = all.map((delivery) => delivery.name);
  throw new SluiceError("not_found", `There is no delivery named "${name}".${suggest(name, names)}`);
}

export async function agendaOf(request: CheckRequest, feed: Feed, target: string | undefined): Promise<Agenda> {
  const { contract, base, input, delivery, dryRun } = request;
  const all = input
    ? [{ name: delivery ?? deliveryOfInput(input, contract.source, base), files: feed.files }]
    : deliveriesOf(feed.files);
  const named = delivery === undefined ? undefined : [deliveryNamed(delivery, all)];
  if (!feed.source.path.includes("{delivery}")) return { deliveries: all, newest: all[0]?.name, remember() {} };

  const memoryFile = target ? join(target, ".sluice-deliveries") : request.memoryFile;
  const judged = readJudged(memoryFile);
  const groundsOf = await findGrounds(request, feed, all[0]?.name ?? "", judged);
  const wasLost = ({ name }: Delivery): boolean =>
    target !== undefined && judged.get(name)?.stopped === false && !existsSync(join(target, deliveryFileName(name)));
  const due = all.filter((each) => isDue(judged.get(each.name), groundsOf(each)) || wasLost(each));
  return {
    deliveries: named ?? (due.length > 0 ? due : all.slice(-1)),
    newest: [...all.map(({ name }) => name), ...judged.keys()].sort(byName).at(-1),
    remember(each, { run, interrupted }): void {
      if (dryRun || interrupted) return;
      writeJudged(memoryFile, judged.set(each.name, { ...groundsOf(each), stopped: Boolean(run.stopped) }));
    },
  };
}
