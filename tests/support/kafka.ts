// Topics on the real broker, and `sluice watch` against the store in this process.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Admin, Producer } from "@platformatic/kafka";
import { onTestFinished, vi } from "vitest";
import { Cluster } from "@/lib/engine/kafka/cluster";
import { watchContracts } from "@/lib/jobs/watch/watch";
import { readContractFile } from "@/lib/platform/contract-file";
import { call, ok } from "./api";
import { newSite } from "./engine";
import { cleanEnvironment, ROOT } from "./server";
import { ADMIN_TOKEN } from "./store";
import { bytesOf, contractText } from "./streams";

export const KAFKA_URL = process.env.SLUICE_TEST_KAFKA_URL;

export const until = (isDone) => vi.waitUntil(isDone, { timeout: 45_000, interval: 50 });

export function clientOf(Client, options = {}) {
  const client = new Client({
    clientId: "test",
    bootstrapBrokers: [new URL(KAFKA_URL).host],
    retryDelay: 100,
    retries: 50,
    ...options,
  });
  onTestFinished(() => client.close());
  return client;
}

export async function newTopic(partitions = 1, settings = {}) {
  const name = `test-${randomUUID()}`;
  const [admin, site, cluster] = [clientOf(Admin), newSite(), new Cluster({ name: "test", url: KAFKA_URL })];
  let producer;
  const survey = () => cluster.survey(name).catch(() => undefined);
  const topic = {
    name,
    admin,
    site,
    survey,
    async create() {
      const configs = Object.entries(settings).map(([name, value]) => ({ name, value }));
      await admin.createTopics({ topics: [name], partitions, replicas: 1, configs });
      await until(survey);
      producer = clientOf(Producer);
    },
    async remove() {
      await admin.deleteTopics({ topics: [name] });
      await until(async () => !(await survey()));
    },
    /** One batch for each partition. */
    send: (values, { by = producer, keyOf = (_index) => undefined } = {}) =>
      by.send({
        messages: values.map((value, index) => ({
          topic: name,
          partition: index % partitions,
          key: keyOf(index),
          value: bytesOf(value),
        })),
      }),
    /** Writes a contract for it, and gives the path. */
    contract({ source = {}, ...rest } = {}) {
      const file = `${rest.dataset ?? "clicks"}.yml`;
      site.write({ [file]: contractText({ source: { topic: name, window: "1s", ...source }, ...rest }) });
      return site.path(file);
    },
  };
  await topic.create();
  onTestFinished(() => admin.deleteTopics({ topics: [name] }).finally(() => cluster.close()));
  return topic;
}

/** In this process. It ends once it has caught up, unless `drain` is false. */
export function watch(paths, { url = KAFKA_URL, drain = true } = {}) {
  const [stop, windows, news] = [new AbortController(), [], []];
  const ended = watchContracts({
    ...{
      drain,
      stopping: stop.signal,
      limits: { seconds: 100, memoryMib: 256 },
      watcher: { id: randomUUID(), name: "test" },
    },
    files: [paths].flat().map((path) => ({ path, file: readContractFile(path, undefined) })),
    findConnection: async (name) => ({ name, url }),
    post: (door, body) => ok("POST", door, body),
    onNews: (_subject, text) => text && news.push(text),
    onCounted: (_watched, window) => windows.push(window),
  });
  return Object.assign(ended, { windows, news, stop: () => Promise.resolve(stop.abort()).then(() => ended) });
}

/** The API on a port. `mischief` says of each window whether to lose the request, or its answer. */
export async function serveApi(mischief = () => undefined) {
  const server = createServer(async (request, response) => {
    const body = String(await buffer(request).catch(() => ""));
    const fate = body.includes('"spans"') ? mischief() : undefined;
    if (!body || fate === "request") return response.destroy();
    const { status, text } = await call(request.method, request.url, body);
    return fate === "answer" ? response.destroy() : response.writeHead(status).end(text);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export function spawnWatcher(url, args, env = {}) {
  const child = spawn(process.execPath, [join(ROOT, "dist/sluice.js"), "watch", ...args], {
    env: {
      ...cleanEnvironment(),
      SLUICE_URL: url,
      SLUICE_TOKEN: ADMIN_TOKEN,
      SLUICE_CONNECTION_EVENTS: KAFKA_URL,
      ...env,
    },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}
