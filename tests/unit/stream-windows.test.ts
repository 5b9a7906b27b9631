import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Session } from "@/lib/engine/duckdb/session";
import { WindowJudge } from "@/lib/engine/stream/judge";
import { ANY_OBJECT } from "@/lib/engine/stream/shape";
import { parseContract } from "@/lib/model/contract/parse";
import { kafkaAddress } from "@/lib/model/kafka-address";
import { addCounts, bucketOf, delayAt, NO_COUNTS } from "@/lib/model/streams/counts";
import { windowRulesOf } from "@/lib/model/streams/plan";
import { newSite } from "../support/engine";
import { contractText, stretchWith, times } from "../support/streams";

const parse = (changes) => parseContract(contractText(changes), { name: "clicks.yml" }).contract;

async function judgeOf(...changes) {
  const session = await Session.open({ files: [], timezone: "UTC", limits: { seconds: 50, memoryMib: 256 } });
  onTestFinished(() => session.close());
  const doubts = [];
  const contracts = changes.map(parse).map((contract) => ({
    ...{
      contract,
      source: contract.source,
      rules: windowRulesOf(contract),
      version: "1",
      base: "",
      otherFiles: new Map(),
    },
    onAmbiguity: (why) => doubts.push(why),
  }));
  const judge = new WindowJudge(session, contracts);
  const all = (values) => judge.judge([stretchWith(values, 3)], contracts);
  return { session, doubts, all, one: async (values) => (await all(values))[0] };
}

const failuresIn = ({ counts }) =>
  Object.fromEntries(counts.checks.filter(({ failed }) => failed).map(({ name, failed }) => [name, failed]));

const ORDERS = {
  key: ["id"],
  columns: { id: "bigint", amount: "decimal(30,10)", day: "date", at: "timestamp", paid: "boolean", note: "text" },
  expectations: [
    { name: "positive", condition: "amount > 0", action: "drop" },
    { name: "ordered", condition: "high > low", action: "quarantine", where: "paid" },
    { name: "short_note", column: "note", maxLength: 5, action: "fail" },
  ],
};

const LINES = [
  '{"id":9007199254740993,"amount":12345678901234567.0123456789,"day":"02.01.2027","high":10,"low":9,"paid":true}',
  '{"id":9007199254740992,"amount":"1.5","at":"2027-01-02T20:30:00+09:00","note":"caf\\u00e9 \\ud83d\\ude00"}',
  '{"id":9007199254740993,"amount":12345678901234567.0123456789,"extra":{"a":[1,{"b":null}]},"n":0.12345678901234567891}',
  '{"ID":4, "Amount": -1, "day": "31.12.2026"}',
  '{"id":1.5,"amount":1,"note":"né"}',
  '{"id":6,"amount":NaN}',
  '{"id":7,"amount":1,"high":null,"low":1,"paid":"true",}',
  '{"amount":2}',
  '{"id":9,"amount":1,"note":"\\ud800"}',
  "[1,2]",
  '{"id":11',
];

test("a window is judged as a JSON lines file of its messages is", async () => {
  const site = newSite({ "in.jsonl": LINES.join("\n") });
  const file = await site.check({
    ...ORDERS,
    expectations: ORDERS.expectations.slice(0, 2),
    source: { path: "in.jsonl" },
  });
  const window = await (await judgeOf(ORDERS)).one(LINES);
  const { received, dropped, quarantined } = file.rows;
  expect(window.counts).toMatchObject({ messages: received, dropped, quarantined });
  for (const { name, judged, failed } of window.counts.checks.filter(({ name }) => name !== "short_note"))
    expect({ name, judged, failed }).toEqual({
      name,
      judged: file.checks[name].passed + file.checks[name].failed,
      failed: file.checks[name].failed,
    });
  const stated = (values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
  const byLine = (rows, shift) =>
    Object.fromEntries(
      rows.map(({ origin, reasons, values }) => [Number(origin.split(":")[1]) + shift, [reasons, stated(values)]]),
    );
  expect(byLine(window.quarantine, 1)).toEqual(byLine(file.quarantine, 0));
  expect(window.quarantine[0]).toMatchObject({
    origin: "clicks/3:2",
    values: { id: "9007199254740993", amount: "12345678901234567.0123456789", n: "0.12345678901234567891" },
  });
  expect(failuresIn(window)).toMatchObject({ short_note: 1, unique_key: 1, well_formed: 3 });
  expect(window.remarks).toEqual([
    { name: "no_extra_columns", status: "warn", message: expect.stringContaining("extra") },
  ]);
});

test("a long decimal keeps its digits after thousands of short ones", async () => {
  const { one } = await judgeOf({ columns: { v: { type: "decimal(38,20)", max: "0.1", action: "quarantine" } } });
  const window = await one([...times(3000, () => '{"v":0.1}'), '{"v":0.10000000000000000001}']);
  expect(window.quarantine).toMatchObject([{ origin: "clicks/3:3000", values: { v: "0.10000000000000000001" } }]);
});

test("no message can stop a window, and each that is no JSON object is quarantined", async () => {
  const { one } = await judgeOf({
    columns: { order_id: { type: "bigint", required: true } },
    schema: { extra: "ignore" },
  });
  const good = [
    '{\r\n  "order_id": 1,\n  "a": "b"\n}\n',
    '\ufeff{"order_id":2,"a":": 1.5, ","b":0.12345678901234567890}',
    Buffer.concat([Buffer.from([0, 0, 0, 0, 7]), Buffer.from('{"order_id":3}')]),
    { orderId: 4, __sluice_row: 1, "": 2, "a\u0000b": 3 },
    { order_id: 5, "Order ID": 6, text: "x".repeat(1_900_000) },
    `{"order_id":6,"deep":${"[".repeat(500)}${"]".repeat(500)}}`,
    Object.fromEntries([...times(900, (index) => [`k${index}`, 1]), ["ORDER_ID", 7]]),
  ];
  const bad = [
    Buffer.from('{"order_id":1,"a":"\xe9"}', "latin1"),
    '{"order_id":1,"a":"two\nlines"}',
    '{"order_id":1}\n{"order_id":2}',
    '{"order_id":1,"a":"\x01"}',
    "",
    "null",
    { order_id: 1, text: "x".repeat(2_000_000) },
  ];
  const window = await one([...good, null, ...bad]);
  expect(window.counts).toMatchObject({ messages: 14, tombstones: 1, quarantined: 7 });
  expect(failuresIn(window)).toEqual({ well_formed: 7 });
  expect(window.quarantine.map(({ origin }) => origin)).toEqual(times(7, (index) => `clicks/3:${8 + index}`));
  expect(window.quarantine[1].values).toEqual({ _line: bad[1] });
  expect(window.quarantine[6].values._line).toMatch(/over the limit of 2 MB/);
  expect(failuresIn(await one(["nonsense"]))).toEqual({ well_formed: 1 });
  const lacking = await one([{ "a\u0000b": "\u0000" }]);
  expect([failuresIn(lacking), lacking.remarks]).toEqual([{ order_id_required: 1 }, []]);
});

test("the screen passes only what is a JSON object", () => {
  const passes = (text) => {
    ANY_OBJECT.lastIndex = 0;
    return ANY_OBJECT.test(`${text}\n`) && ANY_OBJECT.lastIndex === text.length + 1;
  };
  const damage = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...',:"{}[]\\ 0.-eu'));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), damage, (object, [at, cut, put]) => {
      const whole = JSON.stringify(object);
      const text = whole.slice(0, at % whole.length) + put + whole.slice((at % whole.length) + cut);
      if (passes(text)) expect(JSON.parse(text)).toBeTypeOf("object");
    }),
    { numRuns: 3000 },
  );
  expect(passes('{"a": [1, {"b": -2.5e3}], "c": "\\"", "d": {}}')).toBe(true);
});

test("contracts share a parse and keep their own verdicts, and a window leaves no table behind", async () => {
  const { all, session } = await judgeOf(
    {},
    {
      dataset: "pages",
      mode: "audit",
      columns: { Page: { required: true } },
      expectations: [{ name: "typo", condition: "pge > ''" }],
    },
  );
  const [load, audit] = await all([{ id: 1 }, { page: "a" }, "?"]);
  expect([failuresIn(load), load.quarantine.length]).toEqual([{ well_formed: 1, id_required: 1 }, 2]);
  expect([failuresIn(audit), audit.quarantine.length]).toEqual([{ well_formed: 1, Page_required: 1 }, 0]);
  expect(audit.remarks).toContainEqual({
    name: "typo",
    status: "error",
    message: expect.stringContaining('no column named "pge"'),
  });
  expect(await session.rows("FROM duckdb_tables()")).toEqual([]);
});

test("a message on which a rule throws breaks it, and lets no other message past", async () => {
  const { one } = await judgeOf({
    expectations: [
      { name: "positive", condition: "CAST(page AS integer) > 0 -- a page's number", action: "quarantine" },
      { name: "small", column: "id", max: 2, where: "CAST(page AS integer) > 0" },
    ],
  });
  const window = await one([{ id: 1, page: "1" }, { id: 2, page: "-1" }, { id: 3, page: "x" }, { page: "4" }]);
  expect(failuresIn(window)).toEqual({ positive: 2, small: 1, id_required: 1 });
  expect(window.quarantine.map(({ reasons }) => reasons[0])).toEqual(["positive", "positive", "id_required"]);
  expect(window.remarks).toMatchObject(["positive", "small"].map((name) => ({ name, status: "error" })));
});

test("messages without a time in eventTime are counted", async () => {
  const { all } = await judgeOf({ source: { eventTime: "tss" } }, { source: { eventTime: "ts" } });
  const windows = await all([
    { id: 1, ts: Date.now() },
    { id: 2, ts: Date.now() },
  ]);
  expect(windows.map(failuresIn)).toEqual([{ event_time_found: 2 }, {}]);
});

test("dates that could be read two ways fit no type, and the cure is named", async () => {
  const { one, doubts } = await judgeOf({ columns: { day: "date" } });
  expect(failuresIn(await one([{ day: "03/04/2026" }]))).toEqual({ day_type: 1 });
  expect(doubts).toEqual([expect.stringContaining("Set source.dateFormat")]);
});

test("quarantine.keep holds back the other values, and a malformed message's text", async () => {
  const { one } = await judgeOf({ quarantine: { keep: ["page"] } });
  const { quarantine } = await one([{ page: "a", email: "a@example.com" }, "a@example.com"]);
  expect(quarantine.map(({ values }) => values)).toEqual([{ page: "a" }, {}]);
});

test.each([
  ["timestamp", (ms) => new Date(ms).toISOString()],
  [undefined, (ms) => new Date(ms).toISOString()],
  ["bigint", (ms) => ms],
  [undefined, (ms) => ms / 1000],
  ["bigint", (ms) => ms * 1000],
])("delay is measured from an event time of type %s", async (type, spell) => {
  const { one } = await judgeOf({ columns: type ? { ts: type } : {}, freshness: { column: "ts", within: "1h" } });
  const [now, hour] = [Date.now(), 3_600_000];
  const { counts, newest } = await one([
    ...times(100, (index) => ({ ts: spell(now - (index + 1) * hour) })),
    { ts: spell(now + 9 * hour) },
    {},
  ]);
  expect(delayAt(counts.delays, 0.5) / hour).toBeCloseTo(50, -0.5);
  expect(newest).toBeCloseTo(now - hour, 0);
});

test("quantiles of merged windows are within 2% of those of all their messages", () => {
  const delays = times(5000, (index) => 10 + ((index * 7919) % 5000) ** 1.5);
  const merged = addCounts(delays.map((delay) => ({ ...NO_COUNTS, delays: [[bucketOf(delay), 1]] }))).delays;
  for (const quantile of [0.5, 0.99])
    expect(
      Math.abs(delayAt(merged, quantile) / delays.toSorted((a, b) => a - b)[5000 * quantile - 1] - 1),
    ).toBeLessThan(0.02);
});

test.each([
  [{ rowCount: { min: 1 } }, /no row count/],
  [{ expectations: [{ name: "a", measure: "sum(id)", min: 1 }] }, /topic has no end/],
  [{ expectations: [{ name: "a", condition: "id > 0", tolerate: 3 }] }, /Tolerate a share/],
  [{ expectations: [{ name: "drop_rate", condition: "id > 0" }] }, /every topic has/],
  [{ source: { window: "10m" } }, /1s to 5m/],
  [{ source: { topic: undefined, table: "t", sample: "1%" } }, /only to a topic/],
])("a contract with %j is refused", (changes, message) => {
  expect(() => parse(changes)).toThrow(message);
});

test("a Kafka URL takes TLS off loopback, and never sends a password in the clear", () => {
  expect(kafkaAddress("kafka://localhost")).toMatchObject({ tls: "off", brokers: [{ port: 9092 }] });
  expect(kafkaAddress("kafka://u:p%40@localhost,b.example:9093")).toMatchObject({
    tls: "verified",
    sasl: { mechanism: "SCRAM-SHA-512", password: "p@" },
  });
  expect(() => kafkaAddress("kafka://u:p@b.example?mechanism=plain&sslmode=disable")).toThrow(/could read/);
  expect(() => kafkaAddress("kafka://b.example/topic")).toThrow(/no path/);
  expect(() => kafkaAddress("kafka://b.example?ssl=true")).toThrow(/unknown option/);
});
