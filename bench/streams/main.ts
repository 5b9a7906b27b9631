// `sluice watch` beside a consumer that only counts, on a real broker and a real server. `streams small` is a quick trial.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Admin, Producer } from "@platformatic/kafka";
import { percentile, printTable, timed } from "@/bench/measure";
import { type Server, withServer } from "@/bench/server";
import { formatCount, formatRate } from "@/lib/model/format";
import type { StreamView } from "@/lib/model/views/streams";
import { startKafka } from "@/scripts/kafka";
import { contractOf, fillTopic, orderOf, PARTITIONS, type Shape } from "./orders";

const WINDOW_MS = 5000;
const run = promisify(execFile);

interface Rig {
  server: Server;
  folder: string;
  broker: string;
  topic: string;
  messages: number;
}

let contracts = 0;

function watcherOf(
  { folder, broker, topic }: Rig,
  shape: Shape,
): { dataset: string; args: string[]; env: NodeJS.ProcessEnv } {
  const dataset = `orders_${++contracts}`;
  const path = join(folder, `${dataset}.yml`);
  writeFileSync(path, contractOf(dataset, topic, shape));
  const own = {
    SLUICE_DATA_DIR: join(folder, "data"),
    SLUICE_URL: "",
    SLUICE_TOKEN: "",
    SLUICE_CONNECTION_BENCH: `kafka://${broker}`,
  };
  return { dataset, args: ["dist/sluice.js", "watch", path], env: { ...process.env, ...own } };
}

/** From when it says what it reads until it exits, by which time the server has stored its last window. */
async function drain(rig: Rig, shape: Shape): Promise<{ ms: number; bytes: number; stream: StreamView }> {
  const { dataset, args, env } = watcherOf(rig, shape);
  const draining = run(process.execPath, [...args, "--drain"], { env });
  let started = 0;
  draining.child.stderr?.once("data", () => (started = performance.now()));
  const { stderr: said } = await draining;
  const ms = performance.now() - started;
  const stream: StreamView = JSON.parse(await rig.server.send("GET", `/api/v1/datasets/${dataset}/stream`));
  if (stream.totals.messages !== rig.messages) throw new Error(`Sluice counted ${stream.totals.messages} messages`);
  return { ms, stream, bytes: Number(/after ([\d,]+) bytes/.exec(said)?.[1]?.replaceAll(",", "")) };
}

/** Without its start-up, as for Sluice. */
async function countBare({ broker, topic, messages }: Rig, way: string): Promise<number> {
  const { stdout } = await run(process.execPath, [
    "--import=tsx",
    "bench/streams/bare.ts",
    broker,
    topic,
    String(messages),
    way,
  ]);
  const { count, ms } = JSON.parse(stdout);
  if (count !== messages) throw new Error(`The bare consumer counted ${count} messages`);
  return ms;
}

/** The entrants take turns, so that whatever else the machine does falls on all of them. */
async function race(rig: Rig, turns: number): Promise<void> {
  const watching = (shape: Shape) => async (): Promise<number> => (await drain(rig, shape)).ms;
  const entrants: Record<string, () => Promise<number>> = {
    "Bare consumer, by `consume`": () => countBare(rig, "stream"),
    "Bare consumer, by `fetch`": () => countBare(rig, "fetch"),
    "Sluice, 1 rule and 1 field": watching({ rules: 1, isNarrow: true }),
    "Sluice, 1 rule and 10 fields": watching({ rules: 1 }),
    "Sluice, 20 rules and 10 fields": watching({ rules: 20 }),
  };
  const times = Object.values(entrants).map((): number[] => []);
  for (let turn = 0; turn < turns; turn++)
    for (const [index, time] of Object.values(entrants).entries()) times[index]?.push(await time());
  const medians = times.map((each) => percentile(each, 0.5));
  const [bare, oneRule = 0] = [Math.min(...medians.slice(0, 2)), medians[3]];
  printTable(
    `Reading ${formatCount(rig.messages)} messages (median of ${turns})`,
    Object.keys(entrants).map((name, index) => {
      const ms = medians[index] ?? 0;
      return {
        Reader: name,
        Seconds: (ms / 1000).toFixed(1),
        "Messages/s": formatCount((1000 * rig.messages) / ms),
        "Of the best bare rate": formatRate(bare / ms),
        "Time against 1 rule": index < 3 ? "" : `${(ms / oneRule).toFixed(2)}x`,
      };
    }),
  );
}

async function sample(rig: Rig, topicBytes: number): Promise<void> {
  const { bytes, stream } = await drain(rig, { rules: 20, source: { sample: "1%" } });
  printTable("A 1% sample", [
    {
      "Messages read": formatCount(stream.totals.read),
      "Bytes received": formatCount(bytes),
      "Of the messages' bytes": formatRate(bytes / topicBytes),
    },
  ]);
}

/** Each burst is sent just after a window has closed, which is the longest wait. */
async function burst(rig: Rig, turns: number): Promise<void> {
  const producer = new Producer({ clientId: "bench", bootstrapBrokers: [rig.broker] });
  const send = (value: (index: number) => Buffer): Promise<unknown> =>
    producer.send({
      messages: Array.from({ length: 1000 }, (_, index) => ({ topic: rig.topic, value: value(index) })),
    });
  const waits: number[] = [];
  for (let turn = 0; turn < turns; turn++) {
    const { dataset, args, env } = watcherOf(rig, { rules: 20, source: { start: "latest" } });
    const watcher = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
    const until = async (health: string): Promise<void> => {
      while (JSON.parse(await rig.server.send("GET", `/api/v1/datasets/${dataset}`)).health !== health) {
        if (watcher.exitCode !== null) throw new Error("The watcher ended");
        await sleep(25);
      }
    };
    try {
      await once(watcher.stderr, "data");
      await send((index) => orderOf(index, Date.now()));
      await until("healthy");
      waits.push(await timed(() => send(() => orderOf(999, Date.now())).then(() => until("unhealthy"))));
    } finally {
      if (watcher.kill()) await once(watcher, "exit");
    }
  }
  await producer.close();
  const longest = Math.max(...waits);
  printTable(`From a burst of nulls to an unhealthy dataset in the API (longest of ${turns})`, [
    { Seconds: (longest / 1000).toFixed(1), "Windows of 5 s": (longest / WINDOW_MS).toFixed(2) },
  ]);
}

export async function benchStreams(only?: string): Promise<void> {
  const [messages, turns] = only === "small" ? [400_000, 1] : [3_000_000, 3];
  const given = process.env.SLUICE_TEST_KAFKA_URL;
  const kafka = given ? { url: given, stop: (): void => undefined } : await startKafka();
  const [broker, topic] = [new URL(kafka.url).host, `bench-${randomUUID()}`];
  const admin = new Admin({ clientId: "bench", bootstrapBrokers: [broker] });
  const folder = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  try {
    await admin.createTopics({ topics: [topic], partitions: PARTITIONS, replicas: 1 });
    await withServer(join(folder, "data"), async (server) => {
      const topicBytes = await fillTopic(admin, topic, messages);
      const rig = { server, folder, broker, topic, messages };
      await race(rig, turns);
      await sample(rig, topicBytes);
      await burst(rig, turns);
    });
    await admin.deleteTopics({ topics: [topic] });
  } finally {
    await admin.close();
    kafka.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
