// `tests/fixtures/stores` holds a full store for each migration, as a backup. Every later version must open each whole.
import { copyFileSync, readFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import * as z from "zod";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { DAY, isoTime } from "@/lib/model/time";
import { unseal } from "@/lib/platform/sealing";
import { db } from "@/lib/platform/store/current";
import { shippedMigrations } from "@/lib/platform/store/migrate";
import { restoreBackup } from "@/lib/services/backup/restore";
import { takeBackup } from "@/lib/services/backup/take";
import { findConnection } from "@/lib/services/connections/find";
import { signIn } from "../support/access";
import { call, get, ok, sendRuns } from "../support/api";
import { FILLED, fillStore, keptStore, STEWARD } from "../support/fill-store";
import { incidents, timelineOf } from "../support/incidents";
import { allTables, asVersion, goTo, newFolder, newPlace, openAt, withMigration } from "../support/places";
import { act, dataset, newPipeline, rowsOf } from "../support/quarantine";
import { ROOT } from "../support/server";
import { ADMIN_TOKEN } from "../support/store";

const MIGRATIONS = shippedMigrations();
const SETTINGS = { SLUICE_ADMIN_TOKEN: ADMIN_TOKEN, SLUICE_SECRET_KEY: FILLED.key };

/**
 * A migration that moves or converts values on purpose says here what becomes of them, by changing `tables` in place:
 * `"0002_title": (tables) => tables.Team.forEach((row) => { row.title = row.name; delete row.name; })`.
 */
const INTENDED = {};

afterEach(() => vi.useRealTimers());

/** Each table's rows in a backup, read without Sluice's reader. */
function tablesIn(path) {
  const tables = {};
  let heading;
  for (const line of gunzipSync(readFileSync(path))
    .toString()
    .trimEnd()
    .split("\n")
    .map((text) => JSON.parse(text))) {
    if (Array.isArray(line))
      tables[heading.table].push(Object.fromEntries(heading.columns.map((name, at) => [name, line[at]])));
    else if (line.table) [heading, tables[line.table]] = [line, []];
  }
  return tables;
}

/** Lays a kept store down as its own version had it, and starts this version on it. Gives the tables that differ then. */
async function upgrade(migration, version = {}) {
  const place = { ...(await newPlace()), ...SETTINGS };
  const asKept = { isShipped: (name) => name <= migration };
  await asVersion(asKept, async () => restoreBackup(await goTo(place), keptStore(migration)));
  const path = join(newFolder(), "upgraded.sluice");
  await asVersion(version, async () => {
    await openAt(place);
    await takeBackup(await goTo(place), path);
  });
  const [kept, now] = [tablesIn(keptStore(migration)), tablesIn(path)];
  for (const later of MIGRATIONS.filter((name) => name > migration)) INTENDED[later]?.(kept);
  const differing = Object.keys(kept).filter((table) => {
    const columns = Object.keys(kept[table][0]);
    const textOf = (rows = []) =>
      rows
        .map((row) => JSON.stringify(row, columns))
        .sort()
        .join("\n");
    return textOf(kept[table]) !== textOf(now[table]);
  });
  return { place, differing };
}

test("the store to keep has rows in every table, all of which its backup holds", async () => {
  const place = { ...(await newPlace()), ...SETTINGS };
  await openAt(place);
  await fillStore();
  const filled = await allTables();
  const empty = Object.keys(filled).filter((table) => filled[table].length === 0);
  expect(empty, "tests/support/fill-store.ts must give these rows").toEqual([]);

  const path = join(newFolder(), "kept.sluice");
  await takeBackup(await goTo(place), path);
  const other = { ...(await newPlace("sqlite")), ...SETTINGS };
  await restoreBackup(await goTo(other), path);
  await openAt(other);
  expect(await allTables()).toEqual(filled);

  if (!process.env.SLUICE_TEST_KEEP_STORE) return;
  const text = gunzipSync(readFileSync(path)).toString();
  for (const own of [`${tmpdir()}/`, ROOT, `"${hostname()}"`]) expect(text.includes(own), own).toBe(false);
  copyFileSync(path, keptStore(MIGRATIONS.at(-1)));
});

test("a migration that loses a row or a column, or changes a value, is caught", async () => {
  const script = `DELETE FROM "Session"; UPDATE "Result" SET failed = failed + 1 WHERE failed = 1;
    ALTER TABLE "Silence" DROP COLUMN reason; ALTER TABLE "Team" ADD COLUMN harmless TEXT`;
  const { differing } = await upgrade(MIGRATIONS.at(-1), withMigration(script));
  expect(differing.sort()).toEqual(["Result", "Session", "Silence"]);
});

const PARAMETERS = [
  [/^\/api\/v1\/connections\/\{name\}\/(pulls|sealed)/, { name: "lake" }],
  [/^\/api\/v1\/connections\/\{name\}$/, { name: "shop" }],
  [/^\/api\/v1\/pipelines/, { name: "shop" }],
  [/\/stream$/, { name: "shop.clicks" }],
  [/\/table$/, { name: "shop.public.stock" }],
  [/\/(monitors|history|results|forecast|runs\/\{id\})$/, { name: "shop.visits", check: "has_id", id: "night-4" }],
];

/** Reads whatever the API can show without reaching another system, and gives the paths that answered. */
async function readEverything() {
  const answered = [];
  for (const { method, path, output, input, isPublic } of ENDPOINTS) {
    if (method !== "GET" || isPublic || path.endsWith("{name}/schemas")) continue;
    const values = {
      name: dataset,
      dataset,
      id: 1,
      q: "shop",
      ...PARAMETERS.find(([pattern]) => pattern.test(path))?.[1],
    };
    const query = ["dataset", "q"].filter((name) => name in input.shape).map((name) => `${name}=${values[name]}`);
    const { status, body, text } = await call(
      "GET",
      `${path.replace(/\{(\w+)\}/g, (_, name) => values[name])}?${query.join("&")}`,
    );
    expect.soft(status, `${path}: ${text}`).toBeLessThan(500);
    if (status !== 200) continue;
    if (output instanceof z.ZodType) expect.soft(output.safeParse(body).error, path).toBeUndefined();
    answered.push(path);
  }
  return answered;
}

test.each(MIGRATIONS)("a store kept at %s opens whole", async (migration) => {
  vi.useFakeTimers({ toFake: ["Date"], now: FILLED.at + 10 * 60_000 });
  const { place, differing } = await upgrade(migration);
  expect(differing).toEqual([]);
  await openAt(place);
  expect((await readEverything()).length).toBeGreaterThan(60);

  expect((await signIn("steward@example.com")).status).toBe(200);
  expect(await get("me", STEWARD)).toMatchObject({ role: "steward", teams: ["sales"] });
  expect(await get("me", { token: FILLED.token })).toMatchObject({ role: "admin" });
  expect(decodeURIComponent(new URL((await findConnection("shop")).url).password)).toBe(FILLED.secret);
  expect(unseal((await db().prisma.channel.findFirst()).secrets)).toContain(FILLED.webhook);

  expect(await get("datasets/shop.payments")).toMatchObject({ health: "unhealthy", owner: "sales" });
  expect((await get("datasets/shop.payments/gate")).state).toBe("open");
  const incident = (await incidents()).find(({ dataset }) => dataset === "shop.payments");
  expect(await timelineOf(incident.id)).toContain("Line one\n\tline two, with 😀 and \\N");
  expect((await get("marks?dataset=shop.visits&key=id")).mark.value).toBe("9007199254740993");
  expect((await get("schemas/1/tables")).items).toMatchObject([{ name: "stock", rows: 42 }]);
  expect((await get("quarantine/ledger?dataset=shop.refunds")).totals).toMatchObject({ received: 901, pending: 1 });
  expect((await get("quarantine/ledger?dataset=shop.clicks")).totals).toMatchObject({ received: 1000 });

  // A thinned run is still known, and a change to the past plays the stored runs again.
  await sendRuns({
    dataset: "shop.visits",
    id: "night-500",
    at: isoTime(FILLED.at - 500 * DAY),
    rows: { received: 3000, dropped: 1 },
  });
  await ok("PATCH", "datasets/shop.visits", { dropLimit: 0.02 });
  expect((await get("quarantine/ledger?dataset=shop.visits")).totals).toMatchObject({ received: 96_100, dropped: 32 });

  expect(await rowsOf()).toMatchObject([{ values: { id: "9007199254740993", currency: "usd" } }]);
  expect(JSON.stringify(await rowsOf())).not.toContain("none");
  await act("repair", { filter: {}, set: { currency: "USD", email: "c@example.com" } });
  await act("release", { filter: {} });
  const pipeline = newPipeline({}, { allowed: false });
  await pipeline.pull();
  expect(await pipeline.target("CAST(id AS text), currency")).toEqual([["9007199254740993", "USD"]]);
  expect((await get(`quarantine/ledger?dataset=${dataset}`)).totals).toMatchObject({
    received: 3,
    released: 2,
    pending: 0,
  });
});
