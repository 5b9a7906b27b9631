import fc from "fast-check";
import { expect, test } from "vitest";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { DAY, HOUR } from "@/lib/model/time";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { get, sendRuns } from "../support/api";
import {
  audit,
  declare,
  incidents,
  membersByCause,
  pass,
  told,
  unresolved,
  withStoppedClock,
} from "../support/incidents";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

const NODES = ["a", "b", "c", "d", "e", "f"];
const EDGES = NODES.flatMap((from) => NODES.filter((to) => to !== from).map((to) => `${from}>${to}`));

const TEAMS = fc.array(fc.constantFrom("red", "green", "blue"), { minLength: 6, maxLength: 6 });
const RUNS = { numRuns: 12 };

test("any order of reports gives the same incidents, and no team hears twice of one dataset", async () => {
  const estates = fc.record({
    edges: fc.subarray(EDGES, { minLength: 2, maxLength: 7 }),
    teams: TEAMS,
    ages: fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 6, maxLength: 6 }),
    order: fc.shuffledSubarray(NODES, { minLength: 3 }),
    isSlow: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(estates, async ({ edges, teams, ages, order, isSlow }) => {
      const owners = Object.fromEntries(NODES.map((name, index) => [name, teams[index]]));
      const start = Date.now();
      const runs = order.map((name) =>
        audit(name, { a: "fail" }, { at: new Date(start - ages[NODES.indexOf(name)] * HOUR).toISOString() }),
      );
      async function outcome(report) {
        await resetStore();
        await declare(owners, edges);
        await report();
        await pass();
        return { groups: await membersByCause(), told: await told() };
      }
      const atOnce = await outcome(() => sendRuns(...runs));
      const oneByOne = await outcome(async () => {
        for (const run of runs) {
          await sendRuns(run);
          await (isSlow ? pass() : notifyOfIncidents());
        }
      });
      expect(oneByOne.groups).toEqual(atOnce.groups);
      expect(Object.values(atOnce.groups).flat().sort()).toEqual(order.toSorted());
      const teamsPerIncident = Object.values(atOnce.groups).map(
        (names) => new Set(names.map((name) => owners[name])).size,
      );
      expect(atOnce.told).toHaveLength(teamsPerIncident.reduce((a, b) => a + b));
      if (!isSlow) expect(oneByOne.told.toSorted()).toEqual(atOnce.told.toSorted());
      for (const cause of Object.keys(atOnce.groups)) expect(oneByOne.told).toContain(`${owners[cause]} opened`);
      for (const team of new Set(teams)) {
        const pages = oneByOne.told.filter((line) => line === `${team} opened`);
        expect(pages.length).toBeLessThanOrEqual(order.filter((name) => owners[name] === team).length);
      }
    }),
    RUNS,
  );
}, 600_000);

test("whatever fails and recovers, no failure is forgotten, and whoever was told hears the end", async () => {
  const step = fc.record({
    name: fc.constantFrom(...NODES),
    check: fc.constantFrom("a", "a", "b"),
    status: fc.constantFrom("fail", "fail", "pass", "pass", "error"),
    wait: fc.constantFrom(0, 0, TIMING.groupWait, HOUR, 5 * HOUR),
  });
  const walks = fc.record({
    edges: fc.subarray(EDGES, { minLength: 3, maxLength: 8 }),
    teams: TEAMS,
    steps: fc.array(step, { minLength: 10, maxLength: 24 }),
  });
  await fc.assert(
    fc.asyncProperty(walks, async ({ edges, teams, steps }) => {
      await resetStore();
      await declare(Object.fromEntries(NODES.map((name, index) => [name, teams[index]])), edges);
      const statuses = new Map();
      for (const { name, check, status, wait } of steps) {
        statuses.set(`${name} ${check}`, status);
        await sendRuns(audit(name, { [check]: status }));
        if (wait > 0) await pass(wait);
      }
      await pass(TIMING.catchUp);
      await pass();
      const before = (await told()).length;
      await pass(TIMING.remindEvery);

      const failing = new Set([...statuses].filter(([, status]) => status !== "pass").map(([key]) => key[0]));
      const views = await Promise.all((await incidents("state=unresolved")).map(({ id }) => get(`incidents/${id}`)));
      const held = views.flatMap(({ members }) => members.filter(({ recoveredAt }) => !recoveredAt));
      expect(held.map(({ name }) => name).sort()).toEqual([...failing].sort());
      const reminders = (await told()).slice(before).filter((line) => !line.endsWith("resolved"));
      expect(reminders.sort()).toEqual(views.map(({ owner }) => `${owner} reminder`).sort());

      await sendRuns(...NODES.map((name) => audit(name, { a: "pass", b: "pass" })));
      await pass(DAY);
      expect(await unresolved()).toEqual([]);
      const lastWords = new Map((await told()).map((line) => line.split(" ")));
      expect([...lastWords.values()].filter((kind) => kind !== "resolved")).toEqual([]);
    }),
    RUNS,
  );
}, 600_000);
