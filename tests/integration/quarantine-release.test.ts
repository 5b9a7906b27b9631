import { readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ActionView, Preview } from "@/lib/model/views/quarantine-actions";
import { deliverWaiting } from "@/lib/services/quarantine/batches/retry";
import { addToken, addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { sql } from "../support/engine";
import { act, ask, balancedLedger, dataset, killedAfter, newPipeline, ORDERS, rowsOf } from "../support/quarantine";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const MONDAY = ["1,10.00,EUR,a@x", "2,20.50,eur,b@x", "3,30.00,eur,none", "9007199254740993,0.10,eur,d@x"];
const fixCurrency = () => act("repair", { filter: { reason: "known_currency" }, set: { currency: "EUR" } });
const lastLoad = async () => (await get(`quarantine/ledger?dataset=${dataset}`)).items[0];

describe("a release", () => {
  test("delivers the rows that now pass with every digit, and leaves the others with their new reasons", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", MONDAY);
    const preview = Preview.parse(await act("preview", { set: { currency: "EUR" } }));
    expect(preview).toMatchObject({
      matched: 3,
      changed: 3,
      verdict: { passing: 2, failing: 1, reasons: [{ name: "has_email", rows: 1 }] },
    });
    expect(preview.examples[1]).toMatchObject({
      before: { currency: "eur" },
      after: { currency: "EUR" },
      reasons: ["has_email"],
    });
    await fixCurrency();
    expect(ActionView.parse(await act("release"))).toMatchObject({
      state: "done",
      text: "Released 2 rows. 1 row stays pending, for has_email.",
      batch: { state: "delivered", released: 2, returned: 1 },
    });
    expect(await pipeline.target("id, amount, currency, email")).toEqual([
      ["1", "10.00", "EUR", "a@x"],
      ["2", "20.50", "EUR", "b@x"],
      ["9007199254740993", "0.10", "EUR", "d@x"],
    ]);
    expect(await rowsOf()).toMatchObject([
      { reasons: ["has_email"], atFault: ["email"], values: { currency: "EUR" }, original: { currency: "eur" } },
    ]);
    expect(await lastLoad()).toMatchObject({ released: 2, pending: 1, settled: false });
    await act("discard", { filter: {}, reason: "No address is known." });
    expect(await lastLoad()).toMatchObject({ released: 2, discarded: 1, settlement: "settled", settled: true });
    await balancedLedger();
  });

  test("holds back a row that breaks a fail or drop rule, but not one that only warns", async () => {
    const more = [
      { name: "no_tests", condition: "email <> 'test@x'", action: "drop" },
      { name: "small", condition: "amount < 5", action: "warn" },
    ];
    const pipeline = newPipeline({ expectations: [...ORDERS.expectations, ...more] });
    await pipeline.load("mon", ["1,-1,eur,a@x", "2,9,eur,test@x", "3,9,eur,c@x", "4,1.005,EUR,d@x"]);
    await fixCurrency();
    await act("release");
    expect((await rowsOf()).map(({ reasons }) => reasons)).toEqual([["not_negative"], ["no_tests"], ["amount_type"]]);
    expect(await pipeline.ids()).toEqual([3]);
  });

  test("never overwrites a key: the row is superseded, unless it is still broken", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", [
      "1,1,EUR,a@x",
      "1,2,EUR,a@x",
      "1,3,EUR,a@x",
      "1,4,EUR,none",
      "5,5,eur,e@x",
      "6,6,eur,f@x",
    ]);
    const [last] = await rowsOf({ values: { id: "6" } });
    await act("repair", { filter: { ids: [last.id] }, set: { id: 5 } });
    await fixCurrency();
    expect((await act("release")).batch).toMatchObject({ released: 1, superseded: 2, returned: 2 });
    expect((await act("release")).batch).toMatchObject({ state: "empty", superseded: 1, returned: 1 });
    expect(await pipeline.target("id, amount")).toEqual([
      ["1", "1.00"],
      ["5", "5.00"],
    ]);
    expect(await balancedLedger()).toMatchObject({ superseded: 3, pending: 1 });
  });

  test("keeps a unique rule true within the row's own delivery", async () => {
    const pipeline = newPipeline({ expectations: [{ name: "one_each", unique: "email", action: "quarantine" }] });
    await pipeline.load("mon", ["1,1,EUR,a@x", "2,1,EUR,a@x"]);
    await pipeline.load("tue", ["3,1,EUR,b@x"]);
    expect((await act("release")).batch).toMatchObject({ returned: 1, reasons: [{ name: "one_each" }] });
    await act("repair", { filter: {}, set: { email: "b@x" } });
    expect((await act("release")).batch).toMatchObject({ released: 1 });
  });

  test("uses the current contract, and its references", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", ["1,1,CHF,a@x", "2,1,XXX,b@x"]);
    pipeline.site.write({ "codes.csv": "currency\nEUR\nCHF\n" });
    pipeline.setContract({
      expectations: [{ name: "listed", column: "currency", references: { path: "codes.csv" }, action: "quarantine" }],
    });
    expect((await get(`quarantine/queues/${dataset}`)).release).toMatchObject({
      how: "pull",
      because: expect.stringContaining("has changed"),
    });
    await pipeline.load("tue", ["3,1,EUR,c@x"]);
    expect((await act("release")).batch).toMatchObject({ released: 1, reasons: [{ name: "listed", rows: 1 }] });
    expect(await pipeline.ids()).toEqual([1, 3]);
  });

  test("gives undeclared columns the types that the target has, and refuses a value that does not fit one", async () => {
    const pipeline = newPipeline({
      source: { path: "in/{delivery}.parquet" },
      columns: {},
      expectations: [ORDERS.expectations[0]],
    });
    const types = {
      id: "INTEGER",
      currency: "VARCHAR",
      weight: "DOUBLE",
      day: "DATE",
      tags: "VARCHAR[]",
      at: "TIMESTAMP",
    };
    const rest = ["2026-03-04", "[a, 'b, c']", "2026-03-04 05:06:07.123"];
    await pipeline.site.save(
      {
        types,
        rows: [
          [1, "EUR", 0.1, ...rest],
          [2, "eur", 0.1, ...rest],
          [3, "eur", 0.1, ...rest],
        ],
      },
      "parquet",
      "in/mon",
    );
    await pipeline.check();
    await fixCurrency();
    await act("repair", { filter: { values: { id: "3" } }, set: { id: "3.5" } });
    expect((await act("release")).batch).toMatchObject({ released: 1, reasons: [{ name: "id_type", rows: 1 }] });
    const [accepted, released] = await pipeline.target('id, weight, day, tags, "at"');
    expect(released).toEqual([2, ...accepted.slice(1)]);
    expect(
      await sql(
        `SELECT count(DISTINCT (name, type)) = count(DISTINCT name) FROM parquet_schema('${pipeline.site.path("out")}/*.parquet')`,
      ),
    ).toEqual([[true]]);
  });

  test("reads a value the same way whatever else is in the batch, and keeps times and decimal commas right", async () => {
    const pipeline = newPipeline({
      timezone: "Europe/Paris",
      columns: { id: "bigint", amount: "decimal(12,2)", at: "timestamp", currency: "text" },
      expectations: [ORDERS.expectations[0]],
    });
    pipeline.site.write({
      "in/mon.csv":
        "id;amount;at;currency\n1;1.200,50;25.10.2026 12:00;eur\n2;3,25;25.10.2026 13:00;EUR\n3;n/a;25.10.2026 13:00;EUR\n",
    });
    await pipeline.check();
    await fixCurrency();
    await act("repair", { filter: { reason: "amount_type" }, set: { amount: "1,234" } });
    expect((await act("release")).batch).toMatchObject({ released: 1, reasons: [{ name: "amount_type" }] });
    expect((await pipeline.target('id, amount, "at"::VARCHAR'))[0]).toEqual(["1", "1200.50", "2026-10-25 11:00:00+00"]);
  });

  test("does not guess what the point means in a number that its load could not type", async () => {
    const pipeline = newPipeline({
      columns: {
        id: "bigint",
        amount: "decimal(6,2)",
        day: { type: "date", dateFormat: "YYYYMMDD" },
        note: { required: true },
      },
      expectations: [],
    });
    pipeline.site.write({
      "in/mon.csv": "id;amount;day;note\n1;2,50;20260304;a\n2;15.000;20260304;a\n3;1,00;never;\n",
    });
    await pipeline.check();
    await act("repair", { filter: { values: { id: "3" } }, set: { day: "20260305", note: "" } });
    await act("release");
    expect((await rowsOf()).map(({ reasons }) => reasons)).toEqual([["amount_type"], ["note_required"]]);
    await act("undo", { filter: {} });
    expect((await rowsOf())[1].reasons).toEqual(["day_type", "note_required"]);
  });

  test("judges a typed source's undeclared columns by their types", async () => {
    const expectations = [
      { name: "tagged", condition: "len(tags) > 0 AND place.city IS NOT NULL", action: "quarantine" },
    ];
    const pipeline = newPipeline({
      source: { path: "in/{delivery}.parquet" },
      timezone: "Europe/Paris",
      columns: {},
      expectations,
    });
    const types = { id: "INTEGER", tags: "VARCHAR[]", place: "STRUCT(city VARCHAR)", seen: "TIMESTAMP" };
    await pipeline.site.save(
      { types, rows: [1, 2, 3].map((id) => [id, "[]", "{city: Lyon}", "2026-03-29 02:30:00"]) },
      "parquet",
      "in/mon",
    );
    await pipeline.check();
    await act("repair", { filter: { values: { id: "3" } }, set: { id: "2.0", tags: "[a]" } });
    await act("repair", { filter: { values: { id: "2" } }, set: { tags: "[a]" } });
    await act("release");
    expect((await rowsOf()).map(({ reasons }) => reasons)).toEqual([["tagged"], ["unique_key"]]);
    expect(await pipeline.target("id, seen::VARCHAR")).toEqual([[2, "2026-03-29 02:30:00"]]);
  });

  test("keeps each value in its column when a later contract spells the column differently", async () => {
    const pipeline = newPipeline({
      columns: { id: "bigint", currency: "text" },
      expectations: [ORDERS.expectations[0]],
    });
    pipeline.site.write({ "in/mon.csv": "id,currency,Ship To\n1,eur,Lyon\n2,eur,Oslo\n" });
    await pipeline.check();
    pipeline.setContract({ columns: { id: "bigint", currency: "text", ship_to: "text" } });
    pipeline.site.write({ "in/tue.csv": "id,currency,Ship To\n3,EUR,Rome\n" });
    await pipeline.check();
    await fixCurrency();
    await act("repair", { filter: { values: { id: "1" } }, set: { ship_to: "Nice" } });
    await act("release");
    expect(await sql(`SELECT id, ship_to FROM '${pipeline.site.path("out")}/batch-*.parquet'`)).toEqual([
      ["1", "Nice"],
      ["2", "Oslo"],
    ]);
  });

  test("takes a malformed line only once every column has been typed in", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", ["1,1,EUR,a@x", "2,1,EUR,b@x,stray,cells", "3,1,EUR,c@x"]);
    expect(await act("repair", { filter: {}, set: { currency: "EUR" } })).toMatchObject({ changed: 0, skipped: 1 });
    const filter = { ids: [(await rowsOf())[0].id] };
    await act("repair", { filter, set: { id: "2", currency: "EUR", email: "b@x" } });
    expect((await act("release")).text).toBe("1 malformed line stays pending until every column is set.");
    await act("repair", { filter, set: { amount: "1" } });
    await act("release");
    expect(await pipeline.ids()).toEqual([1, 2, 3]);
  });

  test("releases nothing, and loses nothing, when a rule throws or the target cannot be written", async () => {
    const pipeline = newPipeline({
      expectations: [
        ORDERS.expectations[0],
        { name: "coded", condition: "currency <> 'EUR' OR email::INT > 0", action: "quarantine" },
      ],
    });
    await pipeline.load("mon", ["1,1,USD,7"]);
    await sendRuns({
      dataset,
      id: "by-hand",
      at: hoursAgo(1),
      quarantine: [{ reasons: ["x"], values: { id: "2", currency: "EUR", email: "secret" } }],
    });
    const thrown = await ask("release");
    expect([thrown.status, thrown.text]).toEqual([400, expect.stringMatching(/coded could not be evaluated/)]);
    expect(thrown.text).not.toContain("secret");
    rmSync(pipeline.site.path("out/.sluice-lock"));
    pipeline.site.write({ "out/.sluice-lock/folder": "" });
    expect((await ask("release")).text).toContain("Cannot write to");
    expect(await balancedLedger()).toMatchObject({ pending: 1, releasing: 0 });
  });

  test("is refused with the way forward for rows that have no contract, or only some of their columns", async () => {
    await sendRuns({ dataset, id: "1", at: hoursAgo(1), quarantine: [{ reasons: ["x"], values: { id: "2" } }] });
    expect(await ask("release")).toMatchObject({ status: 409, text: expect.stringContaining("sluice init") });
    expect((await act("preview")).verdict).toBeNull();
    await newPipeline({ quarantine: { keep: ["id"] } }).load("mon", MONDAY);
    expect((await ask("release")).text).toContain("quarantine.keep");
  });

  test("never writes where a contract's text alone points", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", MONDAY);
    const text = JSON.stringify({ ...ORDERS, expectations: [], target: { path: "elsewhere" } });
    await ok("POST", "contracts", { text, file: pipeline.site.path("orders.yml") }, await addToken("ingest"));
    expect((await act("release")).batch.state).toBe("waiting");
    const file = pipeline.site.path("orders.yml");
    await ok(
      "POST",
      "contracts",
      { text: readFileSync(file, "utf8"), file, environment: "staging" },
      await addToken("ingest", { name: "other" }),
    );
    expect((await get(`quarantine/queues/${dataset}?environment=staging`)).release.how).toBe("pull");
  });
});

describe("each row is delivered once", () => {
  test("after a double click, a retry and two stewards at once", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", MONDAY);
    await fixCurrency();
    await ok("POST", "teams", { name: "sales" });
    const steward = await addUser("steward", { teams: ["sales"] });
    const [first, again] = await Promise.all([
      act("release", { key: "k" }),
      act("release", { key: "k" }),
      act("release", {}, steward),
    ]);
    expect(again.id).toBe(first.id);
    expect((await ask("discard", { key: "k", filter: {}, reason: "x" })).status).toBe(409);
    expect(await pipeline.ids()).toEqual([1, 2, 9007199254740992]);
    expect(await balancedLedger()).toMatchObject({ released: 2, superseded: 0, pending: 1 });
  });

  test.each([true, false])("after a kill at each step of a release (keyed: %s)", { tags: "long" }, async (keyed) => {
    const pipeline = newPipeline({ key: keyed ? ["id"] : undefined });
    let step = 1;
    for (let wasKilled = true; wasKilled; step++) {
      await pipeline.load(`day${step}`, [`${step},1,eur,a@x`, `${step + 100},1,eur,none`]);
      await fixCurrency();
      wasKilled = await killedAfter(step, () =>
        ask("release", { wait: 0 }).then(({ body }) => call("GET", `quarantine/actions/${body.id}?wait=60`)),
      );
      expect(await pipeline.ids()).toEqual(Array.from({ length: step }, (_, index) => index + 1));
      expect(await balancedLedger()).toMatchObject({ released: step, pending: step, superseded: 0, releasing: 0 });
    }
    expect(step).toBeGreaterThan(8);
  });

  test.each([true, false])(
    "when its delivery is checked again, which keeps the work done (keyed: %s)",
    async (keyed) => {
      const pipeline = newPipeline({ key: keyed ? ["id"] : undefined });
      const lines = ["1,1,EUR,a@x", "2,1,eur,b@x", "3,1,eur,none", "4,1,XXX,d@x", "5,1,XXX,e@x"];
      await pipeline.load("mon", lines);
      await act("repair", { filter: {}, replace: { currency: { from: "eur", to: "EUR" } } });
      await act("release");
      await act("discard", { filter: { values: { id: "4" } }, reason: "A test." });
      for (const again of [lines, ["6,1,EUR,f@x", ...lines.toReversed()]]) {
        await pipeline.load("mon", again);
        expect(await balancedLedger()).toMatchObject({ quarantined: 4, released: 1, discarded: 1, pending: 2 });
        expect(await rowsOf({ repaired: true })).toMatchObject([{ values: { id: "3", currency: "EUR" } }]);
        await act("release");
      }
      expect(await pipeline.ids()).toEqual([1, 2, 6]);
    },
  );

  test("when a rule is eased for a row whose key was repaired, or the new file takes that key", async () => {
    const pipeline = newPipeline({ key: ["id", "currency"] });
    await pipeline.load("mon", ["2,1,eur,b@x"]);
    await pipeline.load("tue", ["3,1,eur,b@x"]);
    await fixCurrency();
    await act("release");
    await pipeline.load("tue", ["3,1,eur,b@x", "3,7,EUR,b@x"]);
    expect((await act("release")).batch).toMatchObject({ superseded: 1 });
    pipeline.setContract({ expectations: [] });
    await pipeline.check({ delivery: "mon" });
    expect(await pipeline.target("id, amount, currency")).toEqual([
      ["2", "1.00", "eur"],
      ["3", "7.00", "EUR"],
    ]);
    expect(await balancedLedger()).toMatchObject({ accepted: 2, released: 0 });
  });

  test.each(["emptied", "resent"])(
    "and comes back to the queue, repaired, if the target loses it (%s)",
    async (how) => {
      const pipeline = newPipeline();
      await pipeline.load("mon", MONDAY.slice(0, 2));
      await fixCurrency();
      await act("release");
      if (how === "emptied") rmSync(pipeline.site.path("out"), { recursive: true });
      else await pipeline.load("mon", MONDAY.slice(0, 1));
      await pipeline.load("mon", MONDAY.slice(0, 2));
      expect(await balancedLedger()).toMatchObject({ released: 0, pending: 1 });
      await act("release");
      expect(await pipeline.ids()).toEqual([1, 2]);
    },
  );

  test("and keeps its age and its repairs through checks of the same file, and a load that turns out stopped", async () => {
    const pipeline = newPipeline();
    await pipeline.load("mon", MONDAY);
    await fixCurrency();
    const before = await rowsOf();
    await pipeline.check();
    expect((await ask("release", { filter: { ids: [before[0].id] } })).status).toBe(409);
    const part = { dataset, id: "late", at: hoursAgo(-0.1), delivery: "mon" };
    const values = { id: "2", amount: "20.50", currency: "eur", email: "b@x" };
    await sendRuns({
      ...part,
      part: 1,
      rows: { received: 1, quarantined: 1 },
      quarantine: [{ reasons: ["x"], values }],
    });
    await sendRuns({ ...part, part: 2, mode: "load", stopped: true });
    await act("assign", { filter: {}, assignee: null });
    expect(await rowsOf()).toMatchObject(before.map(({ at, values }) => ({ at, values })));
  });

  test("when a resend mends a released row, and there is no key to tell by", async () => {
    const pipeline = newPipeline({ key: undefined });
    await pipeline.load("mon", ["1,1,eur,a@x", "2,1,eur,b@x", "2,1,eur,b@x"]);
    await pipeline.load("tue", ["3,1,eur,c@x"]);
    await fixCurrency();
    await act("release");
    await pipeline.load("mon", ["1,1,USD,a@x", "2,1,eur,b@x", "2,1,USD,b@x"]);
    expect(await pipeline.target("id, currency")).toEqual([
      ["1", "USD"],
      ["2", "EUR"],
      ["2", "USD"],
      ["3", "EUR"],
    ]);
    expect(await balancedLedger()).toMatchObject({ accepted: 2, released: 2, pending: 0 });
  });
});

describe("a batch that the server cannot deliver", () => {
  async function waitingBatch(changes = {}, who = undefined) {
    const pipeline = newPipeline(changes, { allowed: false });
    await pipeline.load("mon", MONDAY, who);
    await fixCurrency();
    return { pipeline, batch: (await act("release")).batch };
  }

  test("waits under one id until it is acknowledged, however often it is pulled", async () => {
    const { pipeline, batch } = await waitingBatch();
    expect(batch).toMatchObject({
      state: "waiting",
      releasing: 2,
      returned: 1,
      because: expect.stringContaining("--allow-folder"),
    });
    expect((await call("POST", `quarantine/batches/${batch.id}/acknowledge`, {})).status).toBe(409);
    expect(await act("repair", { filter: { batch: batch.id }, set: { amount: "0" } })).toMatchObject({ changed: 0 });
    await pipeline.pull({ acknowledges: false });
    expect((await call("POST", `quarantine/batches/${batch.id}/acknowledge`, { superseded: [2] })).status).toBe(400);
    expect((await call("POST", `quarantine/batches/${batch.id}/recall`, {})).status).toBe(409);
    await pipeline.check();
    expect(await balancedLedger()).toMatchObject({ releasing: 2, pending: 1 });
    expect(await pipeline.pull()).toMatchObject([{ id: batch.id, state: "delivered", released: 2 }]);
    expect(await ok("POST", `quarantine/batches/${batch.id}/acknowledge`, {})).toMatchObject({ released: 2 });
    expect(await pipeline.pull()).toEqual([]);
    expect(await pipeline.ids()).toHaveLength(3);
    expect(await balancedLedger()).toMatchObject({ released: 2, releasing: 0 });
  });

  test.each([true, false])("is not delivered over a resend that mended its rows (keyed: %s)", async (keyed) => {
    const { pipeline } = await waitingBatch({ key: keyed ? ["id"] : undefined });
    await pipeline.load("mon", MONDAY.with(1, "2,20.50,USD,b@x"));
    expect(await pipeline.pull()).toMatchObject([{ released: 1, superseded: 1 }]);
    expect(await pipeline.target("currency")).toEqual([["EUR"], ["EUR"], ["USD"]]);
    await balancedLedger();
  });

  test("can be recalled with its repairs, and is delivered once the target is allowed", async () => {
    const { pipeline, batch } = await waitingBatch();
    expect((await ok("POST", `quarantine/batches/${batch.id}/recall`, {})).batch).toMatchObject({
      state: "empty",
      returned: 3,
    });
    expect(await rowsOf({ repaired: true })).toHaveLength(3);
    await act("release");
    process.env.SLUICE_ALLOWED_FOLDERS = pipeline.site.folder;
    await deliverWaiting();
    await expect.poll(pipeline.ids, { timeout: 30_000 }).toHaveLength(3);
    await expect
      .poll(async () => (await get(`quarantine/actions?dataset=${dataset}`)).items[0].state, { timeout: 30_000 })
      .toBe("done");
    expect(await balancedLedger()).toMatchObject({ released: 2 });
  });

  test("goes only to a token that sent its rows, or whose maker may see them", async () => {
    const editor = await addUser("editor");
    const [sender, other] = [
      await addToken("ingest", { name: "a" }, editor),
      await addToken("ingest", { name: "b" }, editor),
    ];
    const { pipeline, batch } = await waitingBatch({}, sender);
    const statusFor = async (who) => (await call("POST", `quarantine/batches/${batch.id}/pull`, {}, who)).status;
    for (const who of [other, editor, await addUser("admin"), await addToken("viewer"), await addToken("editor")])
      expect(await statusFor(who)).toBe(403);
    const personal = await addToken("admin", {}, await addUser("admin", { email: "second@example.com" }));
    expect(await statusFor(personal)).toBe(403);
    await ok("POST", `quarantine/batches/${batch.id}/pull`, { reason: "A new pipeline." }, personal);
    expect(await statusFor(await addToken("ingest"))).toBe(200);
    expect(await pipeline.pull({ who: sender })).toMatchObject([{ released: 2 }]);
  });
});

test("a load is settled only while its reconciliation holds, and none of its rows is held elsewhere", async () => {
  const reconcile = [
    { name: "totals", measures: { n: "count(*)" }, against: { path: "control.csv", delivery: "day" }, action: "warn" },
  ];
  const pipeline = newPipeline({ reconcile });
  pipeline.site.write({ "control.csv": "day,n\nmon,2\n" });
  await pipeline.load("mon", ["1,1,EUR,a@x"]);
  expect(await lastLoad()).toMatchObject({ settlement: "unreconciled", settled: false });
  await pipeline.load("mon", ["1,1,EUR,a@x", "2,1,EUR,b@x"]);
  expect((await get(`datasets/${dataset}/runs/${(await lastLoad()).run}`)).queue).toMatchObject({ settled: true });
  await sendRuns({ dataset, id: "theirs", at: hoursAgo(-0.1), rows: { received: 5, quarantined: 2 } });
  expect(await lastLoad()).toMatchObject({ external: 2, settlement: "external" });
});

test("the sample's queue can be repaired and released", async () => {
  await ok("POST", "sample");
  const sample = { dataset: "demo.sales.orders" };
  const [{ reason, columns }] = (await act("groups", sample)).items;
  const [{ value, rows }] = columns[0].values;
  expect([reason, value]).toEqual(["known_currency", "eur"]);
  await act("repair", { ...sample, filter: { values: { currency: value } }, set: { currency: "EUR" } });
  expect((await act("release", sample)).batch).toMatchObject({ state: "delivered", released: rows });
  expect(
    await sql(
      `SELECT count(DISTINCT order_id)::INT FROM '${process.env.SLUICE_DATA_DIR}/sample/production/sales/orders/*.parquet'`,
    ),
  ).toEqual([[rows]]);
});
