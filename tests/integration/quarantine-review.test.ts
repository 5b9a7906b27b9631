import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { MASK } from "@/lib/model/masking";
import { DAY } from "@/lib/model/time";
import { BacklogView, LedgerView } from "@/lib/model/views/quarantine-ledger";
import { Groups, RowDetail } from "@/lib/model/views/quarantine-rows";
import { store } from "@/lib/platform/store/current";
import { eraseClosedRows, expireRows } from "@/lib/services/quarantine/retention";
import { addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { act, ask, balancedLedger, dataset, killedAfter, newPipeline, ORDERS, rowsOf } from "../support/quarantine";
import { storedRows } from "../support/state";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => vi.useRealTimers());

const sendContract = (more = {}) =>
  ok("POST", "contracts", { text: JSON.stringify({ ...ORDERS, ...more }), at: hoursAgo(2400) });
const sendRows = (id, hours, rows) =>
  sendRuns({
    dataset,
    id,
    at: hoursAgo(hours),
    rows: { received: rows.length + 10, quarantined: rows.length },
    quarantine: rows.map(({ reasons = ["known_currency"], ...values }, index) => ({
      reasons,
      origin: `${id}.csv:${index + 1}`,
      values,
    })),
  });
const many = (count, make) => Array.from({ length: count }, (_, index) => ({ id: String(index), ...make(index) }));
const detailOf = async (id) => RowDetail.parse(await get(`quarantine/rows/${id}?dataset=${dataset}`));
const valuesOf = async (column) => (await rowsOf()).map(({ values }) => values[column]);

async function twoStewards() {
  await ok("POST", "teams", { name: "sales" });
  return [
    await addUser("steward", { email: "a@example.com", teams: ["sales"] }),
    await addUser("steward", { email: "b@example.com", teams: ["sales"] }),
  ];
}

describe("reviewing", () => {
  test("any filter pages, counts and groups just what a scan of every row finds", async () => {
    await sendContract();
    const currencyOf = (index) => (index % 3 === 0 ? "eur" : index % 50 === 1 ? null : `c${index % 40}`);
    const make = (index) => ({
      currency: currencyOf(index),
      amount: String(index % 7),
      reasons: index % 5 ? ["known_currency"] : ["known_currency", "not_negative"],
    });
    await sendRows("old", 300, many(700, make));
    await sendRows("new", 1, many(600, make));
    await act("repair", { filter: { values: { amount: "1" } }, set: { currency: "EUR" } });
    await act("discard", { filter: { run: "new", values: { amount: "2" } }, reason: "A test." });
    const all = await storedRows();
    const filters = fc.record(
      {
        state: fc.constantFrom("pending", "discarded"),
        reason: fc.constantFrom("known_currency", "not_negative"),
        origin: fc.constantFrom("old.csv", "new.csv:4", "new"),
        olderThan: fc.constant("7d"),
        repaired: fc.boolean(),
        values: fc.record(
          { currency: fc.constantFrom("eur", "EUR", "c2", null, "nothing"), id: fc.constantFrom("3", "601") },
          { requiredKeys: [] },
        ),
      },
      { requiredKeys: [] },
    );
    for (const filter of [{}, ...fc.sample(filters, { seed: 4, numRuns: 60 })]) {
      const { state = "pending", reason, origin, olderThan, repaired, values = {} } = filter;
      const expected = all.filter(
        (row) =>
          row.state === state &&
          (!reason || row.reasons.includes(reason)) &&
          (!origin || row.origin === origin || row.origin.startsWith(`${origin}:`)) &&
          (!olderThan || row.origin.startsWith("old")) &&
          (repaired === undefined || repaired === (row.values.amount === "1")) &&
          Object.entries(values).every(([column, value]) => row.values[column] === value),
      );
      const ids = [];
      for (let cursor, isFirst = true; isFirst || cursor; isFirst = false) {
        const page = await act("search", { filter, limit: 400, cursor });
        expect(page.total).toBe(expected.length);
        ids.push(...page.items.map(({ id }) => id));
        cursor = page.next ?? undefined;
      }
      expect(ids.toSorted(), JSON.stringify(filter)).toEqual(expected.map(({ id }) => id).sort());
      const groups = Groups.parse(await act("groups", { filter, limit: 100 }));
      expect([groups.exact, groups.items.length > 0]).toEqual([true, expected.length > 0]);
      for (const { reason, rows, columns } of groups.items) {
        const own = expected.filter(({ reasons }) => reasons.includes(reason));
        const [{ name, values }] = columns;
        expect(rows).toBe(own.length);
        expect(values.reduce((sum, { rows }) => sum + rows, 0)).toBe(own.length);
        for (const { value, rows } of values)
          expect(own.filter((row) => row.values[name] === value)).toHaveLength(rows);
      }
    }
  });

  test("a large queue of many different values says when its counts are lower bounds", async () => {
    await sendContract();
    await sendRows(
      "big",
      1,
      many(14_000, (index) => ({ currency: index % 2 ? "eur" : `c${index}` })),
    );
    const top = ({ items, exact }) => [items[0].rows, items[0].columns[0].values[0], exact];
    expect(top(await act("groups"))).toEqual([14_000, { value: "eur", rows: 7000 }, false]);
    expect(top(await act("groups", { exact: true }))).toEqual([14_000, { value: "eur", rows: 7000 }, true]);
    expect(await get(`quarantine?dataset=${dataset}&values={"currency":"eur"}`)).toMatchObject({ total: 7000 });
    expect((await act("search", { filter: { origin: "big.csv" } })).total).toBeNull();
    expect((await act("count", { filter: { origin: "big.csv" } })).rows).toBe(14_000);
  });

  test("a misspelt filter or column is refused, and never taken for every row", async () => {
    await sendContract();
    await sendRows(
      "1",
      1,
      many(2, () => ({ currency: "eur" })),
    );
    for (const body of [
      { filter: { reasons: "x" } },
      { filtr: {} },
      { filter: { reason: "known_curency" } },
      { filter: { state: "released" } },
      { filter: { values: { curency: "x" } } },
    ])
      expect((await ask("release", body)).status, JSON.stringify(body)).toBe(400);
    expect((await ask("repair", { filter: {}, set: { curency: "EUR" } })).text).toContain(
      'Did you mean \\"currency\\"',
    );
    expect((await ask("repair", { filter: {}, set: { id: 2 ** 60 } })).text).toContain("Send it as text");
    expect((await ask("discard", { filter: {}, reason: " " })).status).toBe(400);
    expect((await act("discard", { filter: { ids: [] }, reason: "None." })).changed).toBe(0);
  });

  test("an action keeps to the rows that were there when its steward looked", async () => {
    await sendRows(
      "1",
      2,
      many(2, () => ({})),
    );
    const { asOf } = await act("search");
    await sendRows(
      "2",
      1,
      many(3, () => ({})),
    );
    const [spared] = await rowsOf({ run: "1" });
    expect((await act("discard", { filter: { except: [spared.id] }, asOf, reason: "A test." })).changed).toBe(1);
  });

  test("a row's drawer has its rules, its owner and all that was done to it", async () => {
    await sendContract({ runbook: { known_currency: "Ask the supplier." } });
    await sendRows("1", 1, [{ id: "1", currency: "eur" }]);
    const [ana] = await twoStewards();
    expect((await ask("assign", { filter: {}, assignee: (await addUser("editor")).email })).status).toBe(400);
    await act("assign", { filter: {}, assignee: "A@example.com" });
    await act("comment", { filter: { assignee: ana.email }, text: "Asked them." }, ana);
    await act("repair", { filter: {}, set: { currency: "EUR" } }, ana);
    expect(await rowsOf({ assignee: "nobody" })).toEqual([]);
    expect(await detailOf((await rowsOf())[0].id)).toMatchObject({
      owner: "sales",
      assignee: ana.email,
      comments: 1,
      rules: [
        {
          name: "known_currency",
          columns: ["currency"],
          asks: "currency IN ('EUR', 'USD')",
          runbook: "Ask the supplier.",
        },
      ],
      history: [
        { did: "assigned", by: "admin token" },
        { did: "commented", by: ana.email, note: "Asked them." },
        { did: "repaired", changes: [{ column: "currency", before: "eur", after: "EUR" }], undoable: true },
      ],
    });
  });

  test("an export keeps every digit and cannot run as formulas", async () => {
    const texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", '"a,\nb"'];
    await sendContract({ columns: { id: "bigint", "=name": "text" }, expectations: [] });
    await sendRows(
      "1",
      1,
      texts.map((text) => ({ id: "-9007199254740993", "=name": text, secret: "x" })),
    );
    const [header, ...lines] = parseCsv((await ask("export")).text, { bom: true });
    expect(header).toEqual(["_origin", "_reasons", "id", "'=name", "secret", "_run", "_state", "_id"]);
    expect(lines.map((cells) => cells.slice(2, 5))).toEqual(
      texts.map((text, index) => ["-9007199254740993", index < 5 ? `'${text}` : text, MASK]),
    );
  });
});

describe("repairing", () => {
  test("an expression sees typed values where they fit and text where they do not, and skips rows on which it fails", async () => {
    await sendContract();
    await sendRows(
      "1",
      1,
      ["-1.50", "12,5x", null].map((amount, index) => ({ id: String(index), amount, currency: " eur" })),
    );
    const compute = async (amount) => {
      const { skipped, id } = await act("repair", { filter: {}, expression: { amount } });
      const values = await valuesOf("amount");
      await act("undo", { action: id });
      return [values, skipped];
    };
    expect(await compute("amount * -1")).toEqual([["1.50", "12,5x", null], 1]);
    expect(await compute("replace(rtrim(amount, 'x'), ',', '.') -- mend")).toEqual([["-1.50", "12.5", null], 0]);
    expect(await compute("CASE WHEN id < 10 THEN nullif(id, 0) END")).toEqual([[null, "1", "2"], 0]);
    for (const sql of [
      "1; DROP TABLE x",
      "(SELECT 1 FROM read_csv('/etc/hostname'))",
      "nope(1)",
      "sum(amount)",
      "1) FROM (SELECT (2",
    ])
      expect((await ask("repair", { filter: {}, expression: { amount: sql } })).status, sql).toBe(400);
    expect(await valuesOf("amount")).toEqual(["-1.50", "12,5x", null]);
  });

  test("a repair is applied once to each row, whenever the server is killed", async () => {
    await sendContract();
    await sendRows(
      "1",
      1,
      many(9000, () => ({ amount: "1.00" })),
    );
    const request = { filter: {}, expression: { amount: "amount * 100" }, key: "once" };
    expect(await killedAfter(3, () => ask("repair", request))).toBe(true);
    expect(await act("repair", request)).toMatchObject({ changed: 9000 });
    expect((await act("count", { filter: { values: { amount: "100.00" } } })).rows).toBe(9000);
  });

  test("the original stays, and a repair is undone only while nothing is built upon it", async () => {
    await sendContract();
    await sendRows(
      "1",
      1,
      many(2, () => ({ currency: "eur", amount: "1" })),
    );
    const first = await act("repair", { filter: {}, set: { currency: "EUR" } });
    await act("repair", { filter: { values: { id: "0" } }, set: { currency: "USD" } });
    await act("repair", { filter: {}, set: { amount: null } });
    expect((await rowsOf())[0].original).toEqual({ currency: "eur", amount: "1" });
    expect(await act("undo", { action: first.id })).toMatchObject({ changed: 1, conflicts: 1 });
    expect([await valuesOf("currency"), await valuesOf("amount")]).toEqual([
      ["USD", "eur"],
      [null, null],
    ]);
    await act("undo", { filter: {} });
    expect(await rowsOf({ repaired: true })).toEqual([]);
    expect((await get(`quarantine/actions/${first.id}`)).undoable).toBe(false);
  });

  test("two people cannot overwrite each other's cell without having seen it", async () => {
    await sendContract();
    await sendRows("1", 1, [{ id: "1", currency: "eur", amount: "1" }]);
    const [ana, ben] = await twoStewards();
    const { asOf, items } = await act("search");
    const filter = { ids: [items[0].id] };
    await act("repair", { filter, asOf, set: { currency: "EUR" } }, ana);
    for (const [verb, body] of [
      ["repair", { asOf, set: { currency: "USD" } }],
      ["repair", { set: { currency: "USD" } }],
      ["undo", { asOf }],
    ])
      expect(await ask(verb, { filter, ...body }, ben)).toMatchObject({
        status: 409,
        text: expect.stringContaining(ana.email),
      });
    await act("repair", { filter, asOf, set: { amount: "2" } }, ben);
    await act("repair", { filter, asOf: (await act("search")).asOf, set: { currency: "USD" } }, ben);
    expect((await rowsOf())[0].values).toMatchObject({ currency: "USD", amount: "2" });
  });

  test("a masked placeholder never replaces a real value", async () => {
    await sendContract();
    await sendRows("1", 1, [{ id: "1", email: "real" }]);
    const { values } = (await rowsOf())[0];
    expect((await ask("repair", { filter: {}, set: values })).text).toContain("stands for a masked value");
    expect(await act("repair", { filter: {}, expression: { email: "repeat('•', 6)" } })).toMatchObject({ changed: 0 });
    expect((await storedRows())[0].values.email).toBe("real");
  });
});

describe("time", () => {
  const daysLater = (days) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY });

  test("retention erases closed rows' values from the disk, and keeps their counts", async () => {
    const pipeline = newPipeline({}, { allowed: false });
    const lines = ["1,1,CLOSED-VALUE,a@x", "2,1,OPEN-VALUE,b@x", "3,1,EUR,c@x"];
    await pipeline.load("mon", ["9,1,REPLACED-VALUE,a@x"]);
    await pipeline.load("mon", lines);
    const filter = { ids: [(await rowsOf())[0].id] };
    await act("repair", { filter, set: { email: "REPAIRED-VALUE" } });
    await act("comment", { filter, text: "COMMENTED-VALUE" });
    await act("discard", { filter: { values: { currency: "CLOSED-VALUE" } }, reason: "A test." });
    const before = await balancedLedger();
    daysLater(29);
    await eraseClosedRows();
    expect(await storedRows()).toHaveLength(3);
    daysLater(2);
    await eraseClosedRows();
    expect(await storedRows()).toMatchObject([{ values: { currency: "OPEN-VALUE" } }]);
    expect(await balancedLedger()).toEqual(before);
    expect((await call("GET", `quarantine/rows/${filter.ids[0]}?dataset=${dataset}`)).status).toBe(404);

    const { prisma, provider } = store();
    const folder = process.env.SLUICE_DATA_DIR;
    const files = readdirSync(folder, { recursive: true })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile());
    const tables = [prisma.quarantineOriginal, prisma.quarantineWork, prisma.quarantineAction, prisma.auditEntry];
    const stored =
      provider === "sqlite"
        ? files.map((path) => readFileSync(path, "latin1")).join()
        : JSON.stringify(await Promise.all(tables.map((table) => table.findMany())));
    expect(new Set(stored.match(/[A-Z]+-VALUE/g)?.map((marker) => marker.slice(-10)))).toEqual(new Set(["OPEN-VALUE"]));

    await pipeline.load("mon", lines);
    expect(await balancedLedger()).toEqual(before);
    expect((await storedRows()).some(({ values }) => values.currency === "CLOSED-VALUE")).toBe(false);
  });

  test("pending rows age, and expire only where the contract asks", async () => {
    await sendContract();
    await sendRows(
      "old",
      24 * 50,
      many(3, () => ({})),
    );
    await sendRows(
      "new",
      1,
      many(2, () => ({})),
    );
    await expireRows();
    expect((await get("quarantine/queues")).totals).toMatchObject({ pending: 5, ageing: 3 });
    await ok("POST", "contracts", {
      text: JSON.stringify({ ...ORDERS, quarantine: { expireAfter: "45d", retention: "1d" } }),
    });
    await expireRows();
    expect(await balancedLedger()).toMatchObject({ pending: 2, expired: 3 });
    expect((await get("overview")).quarantine).toMatchObject({ pending: 2, ageing: 0 });
    daysLater(2);
    await eraseClosedRows();
    expect(await storedRows()).toHaveLength(2);
  });

  test("the backlog and the time to resolve are charted by day, for anyone", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2026-06-10T12:00:00Z") });
    await sendRows(
      "a",
      48,
      many(3, () => ({})),
    );
    await sendRows(
      "b",
      24,
      many(2, () => ({})),
    );
    await act("discard", { filter: { run: "a" }, reason: "A test." });
    await act("discard", { filter: { origin: "b.csv:1" }, reason: "A test." });
    const viewer = await addUser("viewer");
    const { days, medianHours } = BacklogView.parse(await get("quarantine/backlog?from=2026-06-09", viewer));
    expect(days).toMatchObject([
      { arrived: 2, backlog: 5, medianHours: null },
      { discarded: 4, backlog: 1, longestHours: 48 },
    ]);
    expect(medianHours).toBe(48);
    expect(
      LedgerView.parse(await get(`quarantine/ledger?dataset=${dataset}`, viewer)).items.map(({ settled }) => settled),
    ).toEqual([false, true]);
  });
});

test("a merge brings the rows with all that was done to them", async () => {
  await sendRows(
    "1",
    1,
    many(2, () => ({})),
  );
  await act("discard", { filter: { origin: "1.csv:1" }, reason: "A test." });
  await sendRuns({
    dataset: "shop.other",
    id: "2",
    at: hoursAgo(2),
    quarantine: [{ reasons: ["x"], values: { id: "7" } }],
  });
  await act("comment", { dataset: "shop.other", filter: {}, text: "Mine." });
  await ok("POST", `datasets/${dataset}/merge`, { from: "shop.other" });
  expect(await balancedLedger()).toMatchObject({ pending: 2, discarded: 1 });
  expect((await detailOf((await rowsOf({ run: "2" }))[0].id)).history).toMatchObject([{ note: "Mine." }]);
});
