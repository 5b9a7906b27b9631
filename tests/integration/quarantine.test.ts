import { describe, expect, test } from "vitest";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { MASK } from "@/lib/model/masking";
import { Queues, QueueView } from "@/lib/model/views/quarantine";
import { Rows } from "@/lib/model/views/quarantine-rows";
import { addToken, addUser } from "../support/access";
import { call, get, ok, sendRuns } from "../support/api";
import { daysAgo, pagesOf, pathOf } from "../support/datasets";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const dataset = "shop.orders";
const ROWS = `quarantine?dataset=${dataset}`;
const row = (origin, reasons, values = {}) => ({ origin, reasons, values });
const setMask = (column, masked, who?, name = dataset) =>
  call("PATCH", "quarantine/columns", { dataset: name, column, masked }, who);

function load(age, quarantine, fields = {}) {
  const checks = [{ name: "has_email", action: "quarantine", column: "email", status: "warn" }];
  const rows = { received: 1000, quarantined: quarantine.length };
  return { dataset, id: `load-${age}`, at: daysAgo(age), owner: "sales", rows, checks, quarantine, ...fields };
}

async function addSteward(team) {
  await ok("POST", "teams", { name: team });
  return addUser("steward", { email: `${team.toLowerCase()}@example.com`, teams: [team] });
}

describe("queues", () => {
  const sendQueue = () =>
    sendRuns(
      load(1, [row("n1", ["has_email"]), row("n2", ["has_email", "email"]), row("n3", ["email"])]),
      load(5, [row("o1", ["has_email"]), row("o2", ["has_email"])], {
        delivery: "d",
        rows: { received: 1000, quarantined: 12 },
      }),
      load(6, [row("r1", ["has_email"])], { delivery: "d" }),
      load(3, [row("s1", ["amount"]), row("s2", ["email"])], { stopped: true }),
    );
  const origins = async (filter, limit = 2) =>
    (await pagesOf((cursor) => get(`${ROWS}&limit=${limit}&cursor=${cursor}${filter}`))).map((page) =>
      page.map(({ origin }) => origin).join(" "),
    );

  test("a row counts once in its queue, and once under each of its reasons", async () => {
    await sendQueue();
    expect(QueueView.parse(await get(`quarantine/queues/${dataset}`))).toMatchObject({
      pending: 5,
      external: 10,
      oldestPendingAt: daysAgo(5),
      counts: { pending: 5, superseded: 1, sample: 2 },
      reasons: [
        { name: "has_email", pending: 4, column: "email", oldestPendingAt: daysAgo(5) },
        { name: "email", pending: 2, column: null, oldestPendingAt: daysAgo(1) },
      ],
      runs: [
        { id: "load-1", pending: 3 },
        { id: "load-5", pending: 2 },
      ],
    });
    expect(await get(`quarantine/queues/${dataset}?run=load-1`)).toMatchObject({ pending: 3, external: 0 });
    expect(await get(`quarantine/queues/${dataset}?run=load-3`)).toMatchObject({
      pending: 0,
      external: 0,
      counts: { pending: 0, sample: 2 },
    });
  });

  test("rows sent without a ledger do not hide those held elsewhere", async () => {
    await sendRuns(load(2, [], { rows: { received: 10, quarantined: 4 } }), load(1, [row("a", ["x"])], { rows: null }));
    expect(await get(`quarantine/queues/${dataset}`)).toMatchObject({ pending: 1, external: 4 });
  });

  test("rows are paged newest load first, and filtered by reason, run and state", async () => {
    await sendQueue();
    expect(await origins("")).toEqual(["n1 n2", "n3 o1", "o2"]);
    expect(await origins("", 3)).toEqual(["n1 n2 n3", "o1 o2"]);
    expect(await origins("&reason=has_email")).toEqual(["n1 n2", "o1 o2"]);
    expect(await origins("&reason=email")).toEqual(["n2 n3"]);
    expect(await origins("&run=load-5")).toEqual(["o1 o2"]);
    expect(await origins("&state=superseded")).toEqual(["r1"]);
    expect(await origins("&state=sample&reason=email")).toEqual(["s2"]);
    expect(await origins("&run=load-3", 1)).toEqual(["s1", "s2"]);
    expect(await origins("&run=load-3&state=pending")).toEqual([""]);
    expect(Rows.parse(await get(ROWS)).items[1]).toMatchObject({
      state: "pending",
      run: "load-1",
      reasons: ["has_email", "email"],
      offending: ["email"],
    });
  });

  test("the list is sorted, searched and paged, with totals of all that match", async () => {
    const rows = (count) => Array.from({ length: count }, () => row("x", ["r"]));
    await sendRuns(
      load(1, rows(2), { dataset: "a" }),
      load(2, rows(3), { dataset: "b", owner: "Finance" }),
      load(3, rows(1), { dataset: "c" }),
      load(4, [], { dataset: "empty" }),
    );
    const order = async (query) =>
      (await pagesOf((cursor) => get(`quarantine/queues?limit=2&cursor=${cursor}&${query}`)))
        .flat()
        .map((queue) => queue.dataset)
        .join("");
    expect([await order(""), await order("sort=age"), await order("sort=name"), await order("search=FIN")]).toEqual([
      "bac",
      "cba",
      "abc",
      "b",
    ]);
    expect(Queues.parse(await get("quarantine/queues?limit=1"))).toMatchObject({
      items: [{ dataset: "b", pending: 3, reasons: [{ name: "r", pending: 3 }] }],
      totals: { queues: 3, pending: 6, oldestPendingAt: daysAgo(3) },
    });
  });
});

describe("privacy", () => {
  test("a mask hides lengths, nulls and missing columns, and a cleared column keeps every digit", async () => {
    const values = [
      '{"id":9007199254740993,"amount":0.10000000000000000010,"email":"a","__proto__":"p"}',
      '{"id":null,"email":null}',
      "{}",
    ];
    const quarantine = values.map((_, index) => row("x", ["has_email"], `@${index}`));
    await ok(
      "POST",
      "runs",
      JSON.stringify({ runs: [load(1, quarantine)] }).replace(/"@(\d)"/g, (_, index) => values[index]),
    );
    const shown = async () => (await get(ROWS)).items.map((item) => Object.values(item.values));
    expect(await shown()).toEqual(Array(3).fill([MASK, MASK, MASK, MASK]));

    for (const column of ["id", "amount", "__proto__"]) await setMask(column, false);
    expect(await shown()).toEqual([
      ["9007199254740993", "0.10000000000000000010", MASK, "p"],
      [null, null, MASK, null],
      [null, null, MASK, null],
    ]);
    await setMask("id", true);
    expect((await shown())[0][0]).toBe(MASK);
    expect((await get("audit")).items.slice(0, 2)).toMatchObject([
      { action: "column.mask", subject: "shop.orders in production", detail: "id" },
      { action: "column.clear", detail: "__proto__" },
    ]);
  });

  test("no call shows a masked value to anyone, or a cleared one to anyone but the owner's stewards and admins", async () => {
    const rows = [row("x", ["has_email"], { email: "marker-masked", city: "marker-cleared" })];
    await sendRuns(load(1, rows), load(2, rows, { stopped: true }));
    const people = {
      viewer: await addToken("viewer"),
      editor: await addToken("editor"),
      outsider: await addSteward("finance"),
      steward: await addSteward("Sales"),
      admin: await addToken("admin"),
    };
    const parameters = { name: dataset, dataset, id: "load-1", check: "has_email" };
    const paths = ENDPOINTS.filter(({ method }) => method === "GET").flatMap(({ path }) =>
      ["", "&state=sample", "&q=marker&search=marker"].map(
        (query) => `${path.replace(/\{(\w+)\}/g, (_, name) => parameters[name])}?dataset=${dataset}${query}`,
      ),
    );
    for (const [role, who] of Object.entries(people)) {
      const allowed = role === "steward" || role === "admin";
      expect((await setMask("city", false, who)).status, role).toBe(allowed ? 200 : 403);
    }
    for (const [role, who] of Object.entries(people)) {
      const allowed = role === "steward" || role === "admin";
      let seen = "";
      for (const path of paths) seen += (await call("GET", path, undefined, who)).text;
      expect([seen.includes("marker-masked"), seen.includes("marker-cleared")], role).toEqual([false, allowed]);
      expect((await call("GET", ROWS, undefined, who)).status, role).toBe(allowed ? 200 : 403);
      expect(await get(`quarantine/queues/${dataset}`, who)).toMatchObject({ pending: 1, maySeeRows: allowed });
    }
  });

  test("a steward cannot gain sight of rows by changing an owner or merging, even through an editor's token", async () => {
    await sendRuns(
      load(1, [row("x", ["r"])]),
      load(1, [], { dataset: "ledger", owner: "finance" }),
      load(1, [], { dataset: "unowned", owner: null }),
    );
    const steward = await addSteward("finance");
    const status = async (method, path, body, who = steward) => (await call(method, path, body, who)).status;
    for (const who of [steward, await addToken("editor", {}, steward)]) {
      expect(await status("PATCH", pathOf(dataset), { owner: "Finance" }, who)).toBe(403);
      expect(await status("POST", pathOf("ledger", "/merge"), { from: dataset }, who)).toBe(403);
    }
    // Nor in two steps, by way of no owner.
    expect(await status("PATCH", pathOf(dataset), { owner: null })).toBe(403);
    await ok("PATCH", pathOf(dataset), { owner: null });
    expect(await status("PATCH", pathOf(dataset), { owner: "finance" })).toBe(403);
    expect(await status("POST", pathOf(dataset, "/merge"), { from: "ledger" })).toBe(403);
    expect(await status("GET", ROWS, undefined)).toBe(403);

    // A dataset with results and no owner is an admin's to give.
    expect(await status("POST", pathOf("ledger", "/merge"), { from: "unowned" })).toBe(403);
    await ok("POST", pathOf("ledger", "/merge"), { from: "unowned" });
    await ok("PATCH", pathOf(dataset), { owner: "finance" });
    expect(await status("GET", ROWS, undefined)).toBe(200);
  });

  test("a merge does not unmask the rows that it brings", async () => {
    await sendRuns(
      load(1, [row("x", ["r"], { note: "open" })]),
      load(2, [row("x", ["r"], { note: "private" })], { dataset: "twin" }),
    );
    await setMask("note", false);
    await ok("POST", pathOf(dataset, "/merge"), { from: "twin" });
    expect((await get(ROWS)).items.map(({ values }) => values.note)).toEqual([MASK, MASK]);
  });
});

describe("a steward cannot gain sight of rows by importing", () => {
  test("an owner", async () => {
    await sendRuns(load(1, [row("r1", ["has_email"])]));
    const steward = await addSteward("finance");
    const { notes } = await ok("POST", "runs", { runs: [load(0.5, [], { owner: "finance" })] }, steward);
    expect(notes).toEqual([expect.stringContaining("The owner was not changed to finance")]);
    expect((await call("GET", ROWS, undefined, steward)).status).toBe(403);
  });

  test("a symlink", async () => {
    const path = "s3://lake/orders";
    await sendRuns(load(1, [row("r1", ["has_email"])], { dataset: path }), load(0.5, [], { owner: "finance" }));
    const steward = await addSteward("finance");
    const symlinks = { identifiers: [{ namespace: "hive://metastore", name: dataset, type: "TABLE" }] };
    const event = {
      eventTime: daysAgo(0.4),
      dataset: { namespace: "s3://lake", name: "orders", facets: { symlinks } },
    };
    expect((await ok("POST", "lineage", event, steward)).notes).toEqual([expect.stringContaining("were not merged")]);
    expect((await get(ROWS, steward)).items).toEqual([]);
  });
});
