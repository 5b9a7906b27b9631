// Marker values are planted in masked columns, and every answer and log line is searched for them.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { MASK } from "@/lib/model/masking";
import { MINUTE } from "@/lib/model/time";
import { log } from "@/lib/platform/log";
import { addToken, addUser } from "../support/access";
import { call, get, ok } from "../support/api";
import { act, ask, dataset, newPipeline, ORDERS, rowsOf } from "../support/quarantine";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => vi.useRealTimers());

const MARKER = /marker/i;
let [pipeline, steward] = [undefined, undefined];

beforeEach(async () => {
  const reconcile = [
    {
      name: "totals",
      measures: { n: "count(*)" },
      by: { region: "region" },
      against: { path: "control.csv" },
      action: "warn",
    },
  ];
  pipeline = newPipeline({
    columns: { ...ORDERS.columns, region: "text" },
    expectations: [
      ...ORDERS.expectations,
      {
        name: "coded",
        condition: "CASE WHEN currency = 'USD' THEN email::INT > 0 ELSE true END",
        action: "quarantine",
      },
    ],
    reconcile,
  });
  pipeline.site.write({
    "control.csv": "region,n\nnorth,1\n",
    "in/mon.csv":
      "id,amount,currency,email,region,note\n1,1,eur,MARKER-pii,MARKER-hand,MARKER-unlisted\n2,1,EUR,b@x,north,x\n3,MARKER-line,1,2,3,4,5,6\n",
  });
  await pipeline.check();
  await ok("PATCH", "quarantine/columns", { dataset, column: "region", masked: true });
  await ok("POST", "teams", { name: "sales" });
  steward = await addUser("steward", { teams: ["sales"] });
});

const reveal = async (columns, more = {}, who = steward) =>
  (await act("reveal", { columns, reason: "A ticket.", ...more }, who)).reveal;

test("no answer to any role, and no log line, holds a masked value", async () => {
  const logged = ["error", "warn", "info"].map((level) => vi.spyOn(log, level));
  await pipeline.check();
  const [{ id, run }] = await rowsOf();
  const key = await reveal(["email", "note"]);
  await act(
    "repair",
    {
      filter: { values: { email: "MARKER-pii" } },
      reveal: key,
      replace: { email: { from: "MARKER-pii", to: "MARKER-typed" } },
      expression: { note: "note || 'MARKER-sql'" },
    },
    steward,
  );
  await act("repair", { filter: { ids: [id] }, set: { currency: "USD" } });
  await ok("POST", "teams", { name: "other" });
  const roles = [
    undefined,
    steward,
    await addUser("viewer"),
    await addUser("editor"),
    await addUser("steward", { email: "o@example.com", teams: ["other"] }),
    await addToken("ingest"),
  ];
  const tricks = [
    "email",
    '"EMAIL"',
    "COLUMNS('em.*')",
    "COLUMNS(*)",
    "c3",
    "#4",
    "error(note)",
    "(SELECT max(c3) FROM __staged_2)",
    "_line",
    "getvariable('x')",
  ];
  const bodies = [
    ...["search", "count", "groups", "export", "preview", "release"].map((verb) => [verb, {}]),
    ["groups", { column: "email" }],
    ["groups", { filter: { state: "superseded" }, exact: true }],
    ["preview", { set: { email: "x" } }],
    ...tricks.map((sql) => ["preview", { expression: { currency: sql } }]),
  ];
  const parameters = { name: dataset, dataset, id, check: "totals", version: "x" };
  const paths = ENDPOINTS.filter(({ method, path }) => method === "GET" && !path.includes("openapi")).map(
    ({ path }) =>
      `${path.replace("runs/{id}", `runs/${run}`).replace(/\{(\w+)\}/g, (_, name) => parameters[name] ?? "1")}?dataset=${dataset}&q=shop&check=totals`,
  );
  const answers = [];
  for (const [index, who] of roles.entries()) {
    for (const path of paths) answers.push([path, await call("GET", path, undefined, who)]);
    // An admin is masked like a steward, so the slow ones are asked once.
    for (const [verb, body] of bodies)
      if (index > 0 || !body.expression) answers.push([`${verb} ${JSON.stringify(body)}`, await ask(verb, body, who)]);
  }
  expect(
    answers
      .filter(([, { text, status }]) => MARKER.test(text) || status === 500)
      .map(([asked, { text }]) => `${asked}: ${text}`),
  ).toEqual([]);
  expect(answers.filter(([, { text }]) => text.includes(MASK)).length).toBeGreaterThan(8);
  expect(JSON.stringify(logged.map((spy) => spy.mock.calls))).not.toMatch(MARKER);
});

test("a masked column cannot be filtered, grouped, replaced or computed with, and a count does not tell its value", async () => {
  for (const [verb, body] of [
    ["search", { filter: { values: { email: "x" } } }],
    ["discard", { filter: { values: { note: "x" } }, reason: "x" }],
    ["groups", { column: "region" }],
    ["preview", { replace: { email: { from: "x", to: "y" } } }],
    ["repair", { filter: {}, expression: { email: "lower(email)" } }],
  ])
    expect(await ask(verb, body, steward), verb).toMatchObject({
      status: 403,
      text: expect.stringContaining("is masked. Reveal it"),
    });
  for (const email of ["MARKER-pii", "other"])
    expect((await act("preview", { set: { email } }, steward)).changed).toBe(1);
});

test("a reveal needs a reason, is audited, and serves one person for a short time", async () => {
  expect((await ask("reveal", { columns: ["email"] }, steward)).status).toBe(400);
  expect((await ask("reveal", { columns: ["email"], reason: "x" }, await addUser("editor"))).status).toBe(403);
  const key = await reveal(["email", "_line"]);
  const { items } = await act("search", { reveal: key }, steward);
  expect([items[0].values.email, items[0].values.note, items[1].values._line]).toEqual([
    "MARKER-pii",
    MASK,
    expect.stringContaining("MARKER-line"),
  ]);
  expect(
    (await act("groups", { reveal: key, filter: { reason: "has_email" } }, steward)).items[0].columns[0].values,
  ).toEqual([{ value: "MARKER-pii", rows: 1 }]);
  expect((await ask("export", { reveal: key }, steward)).text).toContain("MARKER-pii");
  expect((await ask("repair", { reveal: key, filter: {}, expression: { currency: "email" } }, steward)).text).toContain(
    "would copy from email",
  );
  expect((await ask("search", { reveal: key })).status).toBe(403);

  const forOne = await reveal(["note"], { ids: [items[0].id] });
  expect((await get(`quarantine/rows/${items[0].id}?dataset=${dataset}&reveal=${forOne}`, steward)).values.note).toBe(
    "MARKER-unlisted",
  );
  expect((await ask("search", { reveal: forOne }, steward)).status).toBe(403);
  await act("discard", { filter: {}, reason: "Not ours." }, steward);
  expect(
    (await get("audit")).items
      .filter(({ action }) => action.startsWith("quarantine"))
      .map(({ actor, action, detail }) => [actor, action, detail]),
  ).toEqual([
    [steward.email, "quarantine.discard", "Discard every pending row (action 1): Not ours."],
    [steward.email, "quarantine.reveal", `note in row ${items[0].id}: A ticket.`],
    [steward.email, "quarantine.export", "Export every pending row, with email and _line revealed"],
    [steward.email, "quarantine.reveal", "email and _line in every row: A ticket."],
  ]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 16 * MINUTE });
  expect((await ask("search", { reveal: key }, steward)).status).toBe(403);
});
