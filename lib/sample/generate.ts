import { sumBy } from "@/lib/model/collections";
import { consumerKey } from "@/lib/model/names";
import type { DeclaredColumnEdge, Definition } from "@/lib/model/report";
import type { RunRecordInput } from "@/lib/model/run-record";
import { DAY, dayOf, HOUR, isoDay, isoTime, MINUTE } from "@/lib/model/time";
import { CONTRACTED, underContract, VERSIONS } from "./contract";
import { COLUMN_PATHS, CONSUMERS, type Rule, TABLES, type Table, UNCHECKED } from "./shop";
import { STORIES, type Story } from "./stories";

const DAYS = 90;
/** Older quarantined rows are only counted, as when a pipeline keeps them itself. */
const ROWS_KEPT_DAYS = 21;
const STOPPED_SAMPLE_ROWS = 20;
const STARTS = { raw: 2 * HOUR, clean: 2 * HOUR + 20 * MINUTE, mart: 3 * HOUR };
const BAD_VALUES: Record<string, string | null> = { currency: "N/A", email: null, postcode: "n/a", amount: "0.00" };

type Check = NonNullable<RunRecordInput["checks"]>[number];
type Row = NonNullable<RunRecordInput["quarantine"]>[number];

interface Night {
  table: Table;
  day: number;
  age: number;
  story: Story | undefined;
  received: number;
}

/** From -1 to 1, and the same for the same seed. */
function noise(seed: string): number {
  let state = 2166136261;
  for (const character of seed) state = Math.imul(state ^ character.charCodeAt(0), 16777619);
  return Math.sin(state);
}

function failuresOf({ table, age, story, received }: Night, rule: Rule): number {
  const wobble = noise(`${age} ${table.name} ${rule.name}`);
  if (story?.breaks?.[0] === rule.name) return Math.ceil(received * story.breaks[1] * (1 + wobble / 50));
  return Math.round(received * rule.rate * (1 + wobble / 3));
}

function brokenRows(night: Night, rule: Rule, count: number, offset: number): Row[] {
  const { table, day, story } = night;
  const bad = (story?.breaks?.[0] === rule.name && story.value) || (BAD_VALUES[rule.column] ?? null);
  return Array.from({ length: count }, (_, index) => {
    const record = 2 + index * 9 + offset;
    const amount = (85 + 70 * noise(`${day} ${record}`)).toFixed(2);
    const order = { amount, currency: "EUR" };
    return {
      reasons: [rule.name],
      origin: `${table.name.split(".").at(-1)}-${isoDay(day)}.csv:${record}`,
      values: {
        [table.key]: `${day}${String(record).padStart(6, "0")}`,
        created_at: isoTime((day - 1) * DAY + (record % 1440) * MINUTE),
        ...(table.rules.some(({ column }) => column === "amount") ? order : {}),
        ...(table.rules.some(({ column }) => column === "email")
          ? { email: `customer-${day}-${record}@example.com` }
          : {}),
        [rule.column]: bad,
      },
    };
  });
}

function checkOf(night: Night, rule: Rule): Check {
  const { name, kind, action, column } = rule;
  if (night.story?.errs === name)
    return { name, kind, action, status: "error", message: "The query timed out after 10 minutes." };
  const failed = failuresOf(night, rule);
  return { name, kind, action, column, passed: night.received - failed, failed };
}

function routeRows(night: Night): Partial<RunRecordInput> {
  const { rules } = night.table;
  const broken = (action: Rule["action"]): number =>
    sumBy(rules, (rule) => (rule.action === action ? failuresOf(night, rule) : 0));
  const stopped = broken("fail") > 0;
  const quarantine = rules.flatMap((rule, offset) => {
    if (rule.action !== (stopped ? "fail" : "quarantine") || night.age > ROWS_KEPT_DAYS) return [];
    return brokenRows(night, rule, Math.min(failuresOf(night, rule), stopped ? STOPPED_SAMPLE_ROWS : Infinity), offset);
  });
  return {
    rows: { received: night.received, dropped: broken("drop"), quarantined: broken("quarantine") },
    stopped,
    quarantine,
  };
}

function runOf(night: Night, position: number): RunRecordInput {
  const { table, day, story, received } = night;
  const run = {
    dataset: table.name,
    id: `nightly-${isoDay(day)}`,
    at: isoTime(day * DAY + STARTS[table.layer] + position * 17_000),
    pipeline: table.pipeline,
    update: isoDay(day),
    flow: `${table.layer === "mart" ? "" : `${table.layer}_`}${table.name.split(".").at(-1)}`,
  };
  if (story?.crashes) {
    return {
      ...run,
      checks: [{ name: "build", kind: "build", status: "fail", message: "The cluster ran out of memory." }],
    };
  }
  const checks: Check[] = [
    { name: "build", kind: "build", status: "pass" },
    ...table.rules.map((rule) => checkOf(night, rule)),
  ];
  if (table.layer === "clean") return { ...run, checks, ...routeRows(night) };
  if (table.layer === "mart") return { ...run, checks, total: received };
  return {
    ...run,
    mode: "load",
    written: received,
    checks: [...checks, { name: "arrived_on_time", kind: "freshness", status: "pass" }],
  };
}

function lastNight(now: number): number {
  return dayOf(now - 4 * HOUR);
}

/** Oldest first. */
export function sampleContracts(now: number): { text: string; at: number }[] {
  return VERSIONS.map(({ text, since }) => ({ text, at: (lastNight(now) - Math.min(since, DAYS - 1)) * DAY }));
}

/** Ninety nights of run records, up to the last night that has ended. */
export function sampleRuns(now: number, versionOf: (text: string) => string): RunRecordInput[] {
  const lastDay = lastNight(now);
  return TABLES.flatMap((table, position) =>
    Array.from({ length: DAYS }, (_, age): Night => {
      const day = lastDay - age;
      const isWeekend = [0, 6].includes(new Date(day * DAY).getUTCDay());
      const scale = table.layer === "mart" ? 1 : (isWeekend ? 0.85 : 1) + noise(`${age} ${table.key}`) / 25;
      const story = STORIES.find((each) => each.table === table.name && age <= each.from && age >= each.to);
      return {
        table,
        day,
        age,
        story,
        received: Math.round(table.rows * scale * (story?.delivers ?? 1) * (1 - age / 900)),
      };
    })
      .filter(({ story }) => !story?.silent)
      .map((night) => {
        const run = runOf(night, position);
        return table.name === CONTRACTED ? underContract(run, night, versionOf) : run;
      }),
  );
}

function columnEdge(from: string, to: string): DeclaredColumnEdge {
  const [source, target] = [from.lastIndexOf("."), to.lastIndexOf(".")];
  return {
    from: `demo.${from.slice(0, source)}`,
    fromColumn: from.slice(source + 1),
    to: `demo.${to.slice(0, target)}`,
    toColumn: to.slice(target + 1),
  };
}

export function sampleDefinition(now: number): Definition {
  const consumers = CONSUMERS.map((consumer) => ({ ...consumer, key: consumerKey(`demo/${consumer.name}`) }));
  return {
    at: now,
    datasets: TABLES.map(({ name, owner, description }) => ({ name, owner, description })),
    consumers,
    edges: [
      ...TABLES.flatMap(({ name, inputs }) => inputs.map((from) => ({ from, to: name }))),
      ...UNCHECKED.map(([to, from]) => ({ from, to })),
      ...consumers.flatMap(({ key, reads }) => reads.map((name) => ({ from: `demo.${name}`, to: key }))),
    ],
    columnEdges: COLUMN_PATHS.flatMap((path) =>
      path.slice(1).map((to, index) => columnEdge(path[index] as string, to)),
    ),
  };
}
