// A Kafka cluster, as far as reading needs it. No consumer group is joined: the server keeps the offsets.
import { Consumer, type Connection as Socket } from "@platformatic/kafka";
import { tlsSettings } from "@/lib/engine/warehouse/connectors/network";
import { groupBy, known } from "@/lib/model/collections";
import type { Connection } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { type KafkaAddress, kafkaAddress, refuseExposure } from "@/lib/model/kafka-address";
import type { Extent } from "@/lib/model/streams/report";
import { explainKafkaError } from "./errors";
import { FETCH_VERSIONS, type Fetched, fetchFrom, READ_COMMITTED, type Wanted } from "./fetch";

const [EARLIEST, LATEST] = [-2n, -1n];
const NO_ID = /^[0-]*$/;

export interface Topic {
  name: string;
  /** Brokers before Kafka 2.8 give none. */
  id: string | undefined;
  /** By partition. */
  leaders: number[];
  extents: Extent[];
}

export class Cluster {
  private readonly address: KafkaAddress;
  private client?: Promise<Consumer>;
  private fetchVersion?: number;
  private readonly sockets = new Set<Socket>();
  private bytesOfClosed = 0;

  constructor(private readonly connection: Connection) {
    this.address = kafkaAddress(connection.url);
  }

  /** All that the brokers have sent, with what was asked about offsets. */
  get bytesReceived(): number {
    return [...this.sockets].reduce((sum, { socket }) => sum + socket.bytesRead, this.bytesOfClosed);
  }

  private async open(): Promise<Consumer> {
    const { brokers, tls, sasl } = this.address;
    const client = new Consumer({
      ...{ clientId: "sluice", groupId: "sluice", bootstrapBrokers: brokers, sasl, autocreateTopics: false },
      ...(tls === "off" ? {} : { tls: await tlsSettings(this.address) }),
      // Hosted clusters route by the name. An address is not allowed there.
      tlsServerName: tls !== "off" && brokers.every(({ host }) => !/^[\d.]+$|:/.test(host)),
      retries: 0,
      connectTimeout: 10_000,
    });
    client.on("client:broker:connect", ({ connection }) => this.sockets.add(connection));
    client.on("client:broker:disconnect", ({ connection }) => {
      if (this.sockets.delete(connection)) this.bytesOfClosed += connection.socket.bytesRead;
    });
    return client;
  }

  /** After a failure the next call connects again, and so reads renewed certificates too. */
  private async ask<Answer>(question: (client: Consumer) => Promise<Answer>): Promise<Answer> {
    this.client ??= this.open();
    const { client } = this;
    try {
      return await question(await client);
    } catch (error) {
      if (this.client === client) this.close();
      throw explainKafkaError(error, this.connection.name, this.address);
    }
  }

  countBrokers(): Promise<number> {
    return this.ask(async (client) => (await client.metadata({ topics: [], forceUpdate: true })).brokers.size);
  }

  survey(name: string): Promise<Topic> {
    return this.ask(async (client) => {
      const { topics, brokers } = await client.metadata({ topics: [name], forceUpdate: true });
      refuseExposure(this.address, [...brokers.values()]);
      const { id, partitions } = topics.get(name) ?? {};
      if (!partitions) throw new SluiceError("invalid", `${name} is one of Kafka's own topics.`);
      const offsetsAt = async (timestamp: bigint): Promise<bigint[]> =>
        known(await client.listOffsets({ topics: [name], timestamp, isolationLevel: READ_COMMITTED }), name);
      const [firsts, ends] = [await offsetsAt(EARLIEST), await offsetsAt(LATEST)];
      return {
        name,
        id: NO_ID.test(id ?? "") ? undefined : id,
        leaders: partitions.map(({ leader }) => leader),
        extents: firsts.map((first, partition) => ({ partition, first: Number(first), end: Number(ends[partition]) })),
      };
    });
  }

  private async versionFor(client: Consumer): Promise<number> {
    if (this.fetchVersion) return this.fetchVersion;
    const { minVersion = 0, maxVersion = 0 } = (await client.listApis()).find(({ name }) => name === "Fetch") ?? {};
    this.fetchVersion = FETCH_VERSIONS.find((version) => version >= minVersion && version <= maxVersion);
    if (!this.fetchVersion) throw new SluiceError("invalid", "the broker is too old. Sluice needs Kafka 2.7 or later.");
    return this.fetchVersion;
  }

  /** Gives what is there now, without waiting for more. */
  fetch(topic: Topic, wanted: Wanted[]): Promise<Fetched[]> {
    return this.ask(async (client) => {
      const version = await this.versionFor(client);
      const byLeader = groupBy(wanted, ({ partition }) => topic.leaders[partition] ?? -1);
      const sockets = await client.connectToBrokers([...byLeader.keys()]);
      const answers = Array.from(byLeader, ([leader, own]) => {
        const socket = sockets.get(leader);
        return socket ? fetchFrom(socket, version, topic, own) : [];
      });
      return (await Promise.all(answers)).flat();
    });
  }

  close(): void {
    this.client?.then((client) => client.close()).catch(() => undefined);
    this.client = this.fetchVersion = undefined;
  }
}

/** Tests a connection, and says what it reached. */
export async function describeCluster(connection: Connection, signal: AbortSignal): Promise<string> {
  const cluster = new Cluster(connection);
  const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  aborted.catch(() => undefined);
  try {
    signal.throwIfAborted();
    return `Reached a Kafka cluster of ${counted(await Promise.race([cluster.countBrokers(), aborted]), "broker")}.`;
  } finally {
    cluster.close();
  }
}
