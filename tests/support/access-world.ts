// One of every kind of caller, and one of every kind of thing, for the tests that cross the two.
import { once } from "node:events";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { stringify as toYaml } from "yaml";
import { db } from "@/lib/platform/store/current";
import { sampleDiffs } from "@/lib/sample/diffs";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { addToken, addUser } from "./access";
import { get, hoursAgo, ok, sendRuns } from "./api";
import { profileOf } from "./profiles";
import { dataset, ORDERS } from "./quarantine";
import { ADMIN_TOKEN, resetStore } from "./store";

/** A value of a quarantined row, in a column that is not masked. */
export const ROW_VALUE = "XPRIVATE";

const both = (name) => [name, `${name}'s token`];

// The dataset belongs to sales. `editor` and `steward` are in another team.
export const NOBODY = [
  "signed out",
  "unknown session",
  "unknown token",
  "expired token",
  "revoked token",
  "removed admin's token",
  "demoted user's ingest token",
  "demoted user's worker token",
];
export const ADMINS = [...both("admin"), "expiring admin token", "SLUICE_ADMIN_TOKEN"];
export const PRODUCTION_ADMINS = [...ADMINS, "admin token for production"];
export const STEWARDS = [...PRODUCTION_ADMINS, ...both("owning steward")];
export const OWNERS = [...STEWARDS, ...both("owning editor")];
export const EDITORS = [...OWNERS, ...both("editor"), ...both("steward")];
export const READERS = [...EDITORS, ...both("viewer"), "demoted admin's token", "owning steward's viewer token"];
export const INGEST = "ingest token";
export const WORKER = "worker token";
export const STAGING_ADMIN = "admin token for staging";
export const STAGING_INGEST = "ingest token for staging";
export const EVERYONE = [...NOBODY, ...READERS, INGEST, WORKER, STAGING_ADMIN, STAGING_INGEST];

async function addCallers() {
  for (const name of ["sales", "finance"]) await ok("POST", "teams", { name });
  const callers = {};
  for (const [name, role, team] of [
    ["admin", "admin", "finance"],
    ["viewer", "viewer", "sales"],
    ["editor", "editor", "finance"],
    ["steward", "steward", "finance"],
    ["owning editor", "editor", "sales"],
    ["owning steward", "steward", "sales"],
  ]) {
    callers[name] = await addUser(role, { email: `${name.replace(" ", ".")}@example.com`, teams: [team] });
    callers[`${name}'s token`] = await addToken(role, {}, callers[name]);
  }
  const [removed, demoted] = await Promise.all(
    ["a", "b"].map((at) => addUser("admin", { email: `${at}@example.com` })),
  );
  Object.assign(callers, {
    "signed out": { token: "" },
    "unknown session": { token: "", headers: { cookie: "sluice_session=unknown" } },
    "unknown token": { token: "sluice_unknown" },
    "expired token": await addToken("admin", { expiresInDays: 1 }),
    "revoked token": await addToken("admin"),
    "removed admin's token": await addToken("admin", {}, removed),
    "demoted admin's token": await addToken("admin", {}, demoted),
    "demoted user's ingest token": await addToken("ingest", {}, demoted),
    "demoted user's worker token": await addToken("worker", {}, demoted),
    "owning steward's viewer token": await addToken("viewer", {}, callers["owning steward"]),
    "expiring admin token": await addToken("admin", { expiresInDays: 1 }),
    "admin token for production": await addToken("admin", { environment: "production" }),
    SLUICE_ADMIN_TOKEN: { token: ADMIN_TOKEN },
    [INGEST]: await addToken("ingest", {}, callers.editor),
    [WORKER]: await addToken("worker"),
    [STAGING_ADMIN]: await addToken("admin", { environment: "staging" }),
    [STAGING_INGEST]: await addToken("ingest", { environment: "staging" }),
  });
  await db().prisma.token.update({ where: { id: callers["expired token"].id }, data: { expiresAt: Date.now() - 1 } });
  await ok("DELETE", `tokens/${callers["revoked token"].id}`);
  await ok("DELETE", `users/${removed.id}`);
  await ok("PATCH", `users/${demoted.id}`, { role: "viewer" });
  return callers;
}

let made = 0;
export const unique = (stem) => `${stem}${++made}`;

export const runOf = (name, fields = {}) => ({
  dataset: name,
  id: unique("run"),
  at: hoursAgo(0),
  checks: [{ name: "has_id", status: "fail" }],
  ...fields,
});

export const aProfile = () => ({ dataset, id: unique("p"), at: hoursAgo(1), ...profileOf({ currency: [ROW_VALUE] }) });
export const aDiff = () => ({ ...sampleDiffs(Date.now())[0], id: unique("diff"), dataset });

export const addSchema = () =>
  db().prisma.monitoredSchema.create({
    data: {
      ...{ environment: "production", connection: "lake", catalog: "main", schema: unique("watched"), suffix: "" },
      ...{ include: "[]", exclude: "[]", countViews: false, allDueAt: 9e12, dueAt: 9e12 },
    },
  });

/** Every address in it is that of `port`, a server of the test's own that hangs up. */
export async function buildWorld() {
  await resetStore();
  const callers = await addCallers();
  const deadEnd = createServer((socket) => socket.destroy()).unref();
  await once(deadEnd.listen(0, "127.0.0.1"), "listening");
  const { port } = deadEnd.address();

  const folder = join(realpathSync(process.env.SLUICE_DATA_DIR), "..", unique(`contracts-${process.pid}-`));
  const [file, contract] = [join(folder, "orders.yml"), toYaml({ ...ORDERS, target: undefined })];
  mkdirSync(folder);
  writeFileSync(file, contract);
  process.env.SLUICE_ALLOWED_FOLDERS = folder;
  const { version } = await ok("POST", "contracts", { text: contract, at: hoursAgo(3) });
  await ok("POST", "schedules", { file });
  const row = (id) => ({
    reasons: ["known_currency"],
    values: { id: `${id}`, amount: "1", currency: ROW_VALUE, email: "a@example.com" },
  });
  await sendRuns(
    runOf(dataset, {
      ...{ id: "load", at: hoursAgo(2), pipeline: "nightly", update: "1", inputs: ["shop.raw"] },
      rows: { received: 100, accepted: 98, dropped: 0, quarantined: 2 },
      checks: [
        { name: "has_id", status: "fail" },
        { name: "known_currency", action: "quarantine", passed: 98, failed: 2 },
        { name: "has_note", action: "warn", passed: 99, failed: 1 },
      ],
      quarantine: [row(1), row(2)],
    }),
  );
  await notifyOfIncidents();
  await ok("POST", "profiles", aProfile());
  const lake = `databricks://token:secret@127.0.0.1:${port}/abc123`;
  await ok("POST", "connections", { name: "lake", url: lake });
  const first = async (path) => (await get(path)).items[0].id;
  return {
    ...{ callers, port, lake, file, contract, version },
    database: `postgresql://test@127.0.0.1:${port}/test`,
    row: await first(`quarantine?dataset=${dataset}`),
    incident: await first("incidents"),
    profile: await first(`datasets/${dataset}/profiles`),
    diff: (await ok("POST", "diffs", aDiff())).id,
    schema: (await addSchema()).id,
    channel: (await ok("POST", "channels", { team: "sales", type: "webhook", url: `http://127.0.0.1:${port}` })).id,
  };
}
