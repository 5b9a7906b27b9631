// `sluice watch` on a real broker.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Producer } from "@platformatic/kafka";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeCluster } from "@/lib/engine/kafka/cluster";
import { get, ok } from "../support/api";
import { sql } from "../support/engine";
import { clientOf, KAFKA_URL, newTopic, serveApi, spawnWatcher, until, watch } from "../support/kafka";
import { withEmptyStore } from "../support/store";
import { dataset, times } from "../support/streams";

withEmptyStore();

const { SLUICE_TEST_KAFKA_TLS_URL: TLS_URL, SLUICE_TEST_KAFKA_SASL_URL: SASL_URL } = process.env;

const clicks = (count, first = 0) =>
  times(count, (index) => ({ id: first + index, page: `/products/${(first + index) % 97}` }));
const totals = async (name = dataset) => (await get(`quarantine/ledger?dataset=${name}`)).totals;
const stream = () => get(`datasets/${dataset}/stream`);
const act = (verb, body = {}) => ok("POST", `quarantine/${verb}`, { dataset, ...body });
const pending = async () => (await act("search", { filter: {}, limit: 500 })).items;

test("a bad message is quarantined with its place, and can be repaired and released", async () => {
  const topic = await newTopic(2);
  vi.stubEnv("SLUICE_ALLOWED_FOLDERS", topic.site.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await topic.send([{ id: 1 }, '{"id":9007199254740993,"page":null}', "{oops", null]);
  const path = topic.contract({
    target: { path: "out" },
    columns: { id: "bigint", page: { type: "text", required: true } },
  });
  await watch(path);
  await watch(path);
  expect((await pending()).map(({ origin, reasons }) => [origin.replace(topic.name, ""), reasons]).sort()).toEqual([
    ["/0:0", ["page_required"]],
    ["/0:1", ["well_formed"]],
    ["/1:0", ["page_required"]],
  ]);
  expect((await stream()).totals).toMatchObject({ messages: 3, tombstones: 1 });
  await act("repair", { filter: { reason: "page_required" }, set: { page: "/" } });
  await act("release", { filter: { reason: "page_required" } });
  expect(await sql(`SELECT id::VARCHAR, page FROM '${topic.site.path("out")}/*.parquet' ORDER BY 1`)).toEqual([
    ["1", "/"],
    ["9007199254740993", "/"],
  ]);
  expect(await totals()).toMatchObject({ received: 3, quarantined: 3, released: 2, pending: 1 });
});

test.each(["gzip", "snappy", "lz4", "zstd"])("%s, as Kafka's own codec writes it, is read", async (codec) => {
  const topic = await newTopic(1, { "compression.type": codec });
  await topic.send([...clicks(5000), { page: "last" }]);
  const { bytesReceived } = await watch(topic.contract());
  expect(await totals()).toMatchObject({ received: 5001, quarantined: 1 });
  expect(await pending()).toMatchObject([{ origin: `${topic.name}/0:5000`, values: { page: "last" } }]);
  expect(bytesReceived).toBeLessThan(100_000);
});

test("only committed transactions are read", async () => {
  const topic = await newTopic();
  const producer = clientOf(Producer, { idempotent: true, transactionalId: randomUUID() });
  for (const [end, count] of Object.entries({ abort: 1, commit: 10 })
    .flatMap((step) => [step, step])
    .toSpliced(1, 0, ["commit", 100])) {
    const by = await producer.beginTransaction();
    await topic.send(clicks(count), { by });
    await by[end]();
  }
  await until(async () => (await topic.survey()).extents[0].end === 127);
  const open = await producer.beginTransaction();
  await topic.send(clicks(1000), { by: open });
  await watch(topic.contract());
  expect([(await totals()).received, (await stream()).lag]).toEqual([120, 0]);
  await open.commit();
  await until(async () => (await topic.survey()).extents[0].end > 1000);
  await watch(topic.contract());
  expect((await totals()).received).toBe(1120);
});

test("a compacted topic's gaps are no loss", async () => {
  const topic = await newTopic(1, { "cleanup.policy": "compact", "segment.ms": "1", "min.cleanable.dirty.ratio": "0" });
  await topic.send(
    times(1000, () => ({ page: "no id" })),
    { keyOf: (index) => Buffer.from(`k${index % 2}`) },
  );
  await sleep(20);
  await topic.send(clicks(1), { keyOf: () => Buffer.from("last") });
  let attempt = 0;
  const name = () => `compacted${attempt}`;
  await until(async () => {
    attempt += 1;
    await watch(topic.contract({ dataset: name(), quarantine: { keep: [] } }));
    return (await totals(name())).received === 3;
  });
  const { items } = await ok("POST", "quarantine/search", { dataset: name(), filter: {} });
  expect(items.map(({ origin }) => origin.split(":")[1])).toEqual(["998", "999"]);
  expect(await get(`datasets/${name()}/stream`)).toMatchObject({ missed: 0, lag: 0 });
});

test("a watcher outlives retention, a new partition and its topic being made again", async () => {
  const topic = await newTopic();
  const path = topic.contract({ source: { start: "latest" } });
  await topic.send(clicks(7));
  await watch(path);
  await topic.send(clicks(100));
  await topic.admin.deleteRecords({ topics: [{ name: topic.name, partitions: [{ partition: 0, offset: 47n }] }] });
  const watching = watch(path, { drain: false });
  await until(async () => (await totals()).received === 60);
  expect((await stream()).missed).toBe(40);
  await topic.admin.createPartitions({ topics: [{ name: topic.name, count: 2, assignments: null }] });
  await until(async () => (await stream()).watchers[0].partitions.length === 2);
  await topic.remove();
  await until(() => watching.news.some((text) => text.includes("there is no topic named")));
  await topic.create();
  await topic.send(clicks(200));
  await until(async () => (await totals()).received >= 260);
  await watching.stop();
  expect(await stream()).toMatchObject({ totals: { messages: 260 }, partitions: [{ next: 200 }], watchers: [] });
});

test("contracts share one read, and one that joins later catches up without the other counting again", async () => {
  const topic = await newTopic(3);
  const [first, second] = [topic.contract(), topic.contract({ dataset: "pages", timezone: "Asia/Tokyo" })];
  await topic.send(clicks(6000));
  const alone = await watch(first);
  await topic.send(clicks(300));
  const both = await watch([first, second, topic.contract({ dataset: "ids" })]);
  expect(await Promise.all([dataset, "pages", "ids"].map(async (name) => (await totals(name)).received))).toEqual([
    6300, 6300, 6300,
  ]);
  expect(both.bytesReceived).toBeLessThan(1.2 * alone.bytesReceived);
});

test("a window with more bad messages than can be stored at once is split, and loses none", async () => {
  const topic = await newTopic(2);
  await topic.send(times(9000, (index) => (index % 10 ? { page: "no id" } : { id: index })));
  const watching = watch(topic.contract());
  await watching;
  expect(await totals()).toMatchObject({ received: 9000, quarantined: 8100, pending: 8100 });
  expect(new Set(watching.windows.flatMap(({ quarantine }) => quarantine.map(({ origin }) => origin))).size).toBe(8100);
});

test("a 1% sample fetches under 5% of the bytes, and estimates the whole", async () => {
  const topic = await newTopic();
  const batch = times(100, (index) => JSON.stringify({ id: index % 5 ? index : null, page: "x".repeat(200) }));
  await Promise.all(times(1000, () => topic.send(batch)));
  const { bytesReceived } = await watch(topic.contract({ source: { sample: "1%" } }));
  expect(bytesReceived).toBeLessThan(0.05 * 1000 * batch.join("").length);
  const { estimated, totals: figures } = await stream();
  expect([estimated, figures.messages]).toEqual([true, 100_000]);
  // The end of the topic can cut the last run short, and with it the pattern.
  const rate = expect.closeTo(0.2, 2);
  expect(figures.failures).toEqual([{ check: "id_required", failed: expect.closeTo(20_000, -3), rate }]);
  expect(await totals()).toMatchObject({ received: 0, pending: 0 });
});

test("TLS, client certificates and SASL work, and each mistake is named", async () => {
  const topic = await newTopic();
  await topic.send(clicks(10));
  for (const url of [TLS_URL, SASL_URL]) await watch(topic.contract(), { url });
  expect((await totals()).received).toBe(10);
  const reach = (url) =>
    describeCluster({ name: "events", url }, new AbortController().signal).catch(({ message }) => message);
  const bare = (url) => url.split("?")[0];
  const cases = [
    [`${SASL_URL}&mechanism=plain`, /^Reached a Kafka cluster of 1 broker/],
    [`${SASL_URL}&mechanism=scram-sha-256`, /^Reached/],
    [`${bare(SASL_URL)}?sslmode=no-verify`, /^Reached/],
    [`${KAFKA_URL.replace("//", "//127.0.0.1:1,")}`, /^Reached/],
    [`${bare(SASL_URL)}?sslmode=verify-full`, /not from a trusted authority/],
    [SASL_URL.replace(/:[^:]+@/, ":wrong-secret@"), /refused the user or the password/],
    [SASL_URL.replace(/\/\/.+@/, "//"), /takes a sign-in/],
    [TLS_URL.split("&")[0], /client certificate/],
    [bare(TLS_URL), /If it takes TLS/],
    [`${KAFKA_URL}?sslmode=verify-full`, /does not speak TLS/],
    [KAFKA_URL.replace("//", "//sluice:wrong-secret@"), /takes no sign-in/],
  ];
  const answers = await Promise.all(cases.map(([url]) => reach(url)));
  expect(answers).toEqual(cases.map(([, answer]) => expect.stringMatching(answer)));
  expect(answers.join()).not.toContain("wrong-secret");
  await expect(watch(topic.contract({ source: { topic: "absent" } }))).rejects.toThrow(
    "there is no topic named absent",
  );
});

test("kills, a zombie, lost answers and an outage lose no message and count none twice", async () => {
  const topic = await newTopic(4);
  const path = topic.contract();
  let [reports, isDown, sent, isProducing] = [0, false, 0, true];
  const mischief = () => (isProducing ? [undefined, "answer", undefined, "request"][reports++ % 4] : undefined);
  const url = await serveApi(() => (isDown ? "request" : mischief()));
  const producing = (async () => {
    for (; isProducing; sent += 100)
      await Promise.all([topic.send([...clicks(99, sent), { page: String(sent) }]), sleep(250)]);
  })();
  const holders = async () => new Set((await stream().catch(() => ({}))).partitions?.map(({ watcher }) => watcher));
  const [zombie, victim] = ["zombie", "victim"].map((name) => spawnWatcher(url, [path, "--name", name]));
  await until(() => zombie.output.stdout && victim.output.stdout);
  victim.child.kill("SIGKILL");
  zombie.child.kill("SIGSTOP");
  const heir = spawnWatcher(url, [path, "--name", "heir"]);
  await until(async () => [...(await holders())].join() === "heir" && heir.output.stdout);
  isDown = true;
  zombie.child.kill("SIGCONT");
  await sleep(1500);
  isDown = false;
  await until(async () => (await holders()).has("zombie"));
  isProducing = false;
  await producing;
  await until(async () => (await stream()).partitions.reduce((sum, { next }) => sum + next, 0) === sent);
  for (const { child } of [zombie, heir]) child.kill("SIGTERM");
  expect(await heir.ended).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/nothing is lost.*answers again.*Stopped/s),
  });
  expect((await zombie.ended).code).toBe(0);
  expect(await totals()).toMatchObject({ received: sent, quarantined: sent / 100 });
  expect((await pending()).map(({ values }) => Number(values.page)).sort((a, b) => a - b)).toEqual(
    times(sent / 100, (index) => index * 100),
  );

  await topic.send(times(200, () => ({})));
  const drained = await spawnWatcher(url, [path, "--drain", "--json"]).ended;
  expect([drained.code, (await get(`datasets/${dataset}`)).health]).toEqual([1, "unhealthy"]);
});
