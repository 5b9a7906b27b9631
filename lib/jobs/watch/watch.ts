// Watches contracts until it is asked to stop. `sluice watch` does this.
import { dirname, resolve } from "node:path";
import { Cluster } from "@/lib/engine/kafka/cluster";
import { othersOf } from "@/lib/engine/others";
import { groupBy, sumBy } from "@/lib/model/collections";
import type { FindConnection } from "@/lib/model/connection";
import { isTopic } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { streamSettingsOf, windowRulesOf } from "@/lib/model/streams/plan";
import type { WatcherOrders } from "@/lib/model/streams/report";
import type { ContractFile } from "@/lib/platform/contract-file";
import { contractVersion } from "@/lib/platform/contract-version";
import type { Watched } from "./reporter";
import { TopicWatch, type WatchOptions } from "./topic";

export interface WatchRequest extends WatchOptions {
  files: { path: string; file: ContractFile }[];
  findConnection: FindConnection;
}

export interface WatchOutcome {
  /** What the server last said of each contract. */
  orders: WatcherOrders[];
  bytesReceived: number;
}

function watchedOf(request: WatchRequest, path: string, { contract, text, table }: ContractFile): Watched {
  const { source } = contract;
  if (!isTopic(source)) {
    const message = `${path} reads no topic. Give it source: { connection: NAME, topic: NAME }, or run \`sluice check\`.`;
    throw new SluiceError("invalid", message);
  }
  const [rules, file] = [windowRulesOf(contract), resolve(path)];
  return {
    ...othersOf({ ...request, contract, base: dirname(file) }, rules),
    ...{ contract, source, rules, version: contractVersion(text), sent: { text, table, file } },
    onAmbiguity: (why) => request.onNews(`${contract.dataset} spelling`, `${why} Until then such values fit no type.`),
  };
}

export async function watchContracts(request: WatchRequest): Promise<WatchOutcome> {
  const all = request.files.map(({ path, file }) => watchedOf(request, path, file));
  for (const [dataset, same] of groupBy(all, ({ contract }) => contract.dataset))
    if (same.length > 1)
      throw new SluiceError("invalid", `Two of the contracts are for ${dataset}. A dataset has one.`);
  const byRead = groupBy(
    all,
    ({ source, contract }) => `${source.connection} ${source.topic} ${streamSettingsOf(contract).sample}`,
  );

  // One topic's failure ends the others in good order, so that whatever restarts the process sees it.
  const ending = new AbortController();
  const end = (): void => ending.abort();
  request.stopping.addEventListener("abort", end);
  if (request.stopping.aborted) end();
  const clusters: Cluster[] = [];
  try {
    const watches: TopicWatch[] = [];
    for (const contracts of byRead.values() as Iterable<[Watched, ...Watched[]]>) {
      const cluster = new Cluster(await request.findConnection(contracts[0].source.connection));
      clusters.push(cluster);
      watches.push(await TopicWatch.open(cluster, contracts, { ...request, stopping: ending.signal }));
    }
    const failures: unknown[] = [];
    await Promise.all(watches.map((watch) => watch.run().catch((error: unknown) => failures.push(error) && end())));
    if (failures.length > 0) throw failures[0];
    return {
      orders: watches.flatMap(({ reporters }) => reporters.flatMap(({ orders }) => orders ?? [])),
      bytesReceived: sumBy(clusters, ({ bytesReceived }) => bytesReceived),
    };
  } finally {
    for (const cluster of clusters) cluster.close();
  }
}
