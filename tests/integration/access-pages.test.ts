// The built server: every page against every kind of caller, and what it does for every request.
// @module-tag long
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import { QueuePageQuery } from "@/lib/model/views/quarantine-page";
import { closeStore } from "@/lib/platform/store/open";
import { PASSWORD, signIn, tokenIn } from "../support/access";
import {
  ADMINS,
  buildWorld,
  EDITORS,
  INGEST,
  READERS,
  ROW_VALUE,
  STAGING_ADMIN,
  STEWARDS,
  WORKER,
} from "../support/access-world";
import { ok } from "../support/api";
import { dataset } from "../support/quarantine";
import { ROOT, startServer } from "../support/server";

let world;
let server;

beforeAll(async () => {
  world = await buildWorld();
  await ok("POST", `datasets/${dataset}/checks/has_note/promotions`, { action: "fail", reason: "A test" });
  await ok("POST", "silences", { dataset, hours: 1, reason: "A test" });
  await ok("POST", "invitations", { email: "guest@example.com" });
  const guess = () => signIn("editor@example.com", "wrong", { "x-sluice-client": "127.0.0.1" });
  await Promise.all(Array.from({ length: 10 }, guess));
  await closeStore();
  const { SLUICE_DATA_DIR, SLUICE_DATABASE_URL, SLUICE_SECRET_KEY } = process.env;
  const env = { SLUICE_DATABASE_URL, SLUICE_SECRET_KEY, SLUICE_ALLOWED_HOSTS: "a.example.com, B.example.com:8080" };
  server = await startServer({ dataDir: SLUICE_DATA_DIR, env });
});
afterAll(() => server?.stop());

/** Not `fetch`, which keeps the Host header to itself. */
function visit(path, { token = "", headers = {} } = {}) {
  const sent = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
  return new Promise((resolve, reject) => {
    get(server.url + path, { headers: sent }, async (answer) =>
      resolve({ status: answer.statusCode, headers: answer.headers, text: await text(answer) }),
    ).on("error", reject);
  });
}

/** Each role and each kind of token. A page is costly to draw, and the API's matrix tells the others apart. */
const VISITORS = [
  ...["signed out", "viewer", "editor", "steward", "owning editor", "owning steward", "admin"],
  ...["revoked token", "owning steward's viewer token", "SLUICE_ADMIN_TOKEN", STAGING_ADMIN, INGEST, WORKER],
];
const SIGNED_IN = [...READERS, STAGING_ADMIN];
const PUBLIC_PAGES = ["/sign-in", "/setup", "/invite"];
const PUBLIC_FILES = ["contract.schema.json", "icon.svg"];

/** `[page, who sees it, words that only they get]`. Nobody but stewards and admins gets a row's value from any. */
const MATRIX = [
  ["/", READERS, dataset],
  ["/datasets", READERS, dataset],
  ["/datasets/[name]", READERS, "has_note"],
  ["/datasets/[name]?check=known_currency", READERS, "has_note"],
  ["/datasets/[name]?tab=runs&run=load", READERS, "known_currency"],
  ["/datasets/[name]?tab=profile", STEWARDS, ROW_VALUE],
  ["/datasets/[name]?tab=contract", READERS, "expectations"],
  ["/datasets/[name]?tab=settings", EDITORS, "Add alias"],
  ["/drop-rates", READERS, dataset],
  ["/lineage", READERS, dataset],
  ["/pipelines", READERS, "nightly"],
  ["/quarantine", READERS, dataset],
  [`/quarantine?dataset=${dataset}`, STEWARDS, ROW_VALUE],
  [`/quarantine?dataset=${dataset}&tab=activity`, STEWARDS, "Each release makes one"],
  [`/quarantine?dataset=${dataset}&tab=ledger`, READERS, "Ledger"],
  ["/incidents", READERS, "has_id"],
  ["/incidents/[id]", READERS, dataset],
  ["/incidents/silences", READERS, dataset],
  ["/promotions", READERS, "has_note"],
  ["/diffs", READERS, dataset],
  ["/diffs/[id]", READERS, dataset],
  ["/schemas", READERS, "main.watched"],
  ["/schemas/[id]", READERS, "main.watched"],
  ["/merges", SIGNED_IN, "Sign out"],
  ["/import", SIGNED_IN, "Sign out"],
  ["/integrations", SIGNED_IN, "OpenLineage"],
  ["/settings", SIGNED_IN, "Admins set roles"],
  ["/settings/tokens", SIGNED_IN, "New token"],
  ["/settings/owners", SIGNED_IN, "sales"],
  ["/settings/users", ADMINS, "guest@example.com"],
  ["/settings/teams", ADMINS, "New team"],
  ["/settings/audit", ADMINS, "connection."],
  ["/settings/channels", ADMINS, "Webhook"],
  ["/settings/deliveries", ADMINS, "Waiting"],
  ["/settings/connections", ADMINS, "abc123"],
  ["/settings/connections/[name]", ADMINS, "abc123"],
  ["/settings/workers", ADMINS, "sluice worker"],
];

function parameterOf(page) {
  const { incident, diff, schema } = world;
  return `${{ datasets: dataset, incidents: incident, diffs: diff, schemas: schema, settings: "lake" }[page.split("/")[1]]}`;
}

/** A browser that already has the layouts asks for the page alone, and Next then runs no layout. */
function holdingLayouts(page) {
  const tree = ["", "(dashboard)", ...page.split("?")[0].split("/").filter(Boolean)].reduceRight(
    (inner, part) => [
      part.startsWith("[") ? [part.slice(1, -1), parameterOf(page), "d", null] : part,
      { children: inner },
    ],
    ["__PAGE__", {}, null, "refetch"],
  );
  return { rsc: "1", "next-router-state-tree": encodeURIComponent(JSON.stringify(tree)) };
}

const built = (manifest) => JSON.parse(readFileSync(`${ROOT}/.next/${manifest}.json`, "utf8"));

test("every route that Next serves, and every public file, has a row", () => {
  const { staticRoutes, dynamicRoutes } = built("routes-manifest");
  const routes = [...staticRoutes, ...dynamicRoutes].map(({ page }) => page);
  const rows = new Set([
    "/_global-error",
    "/_not-found",
    ...PUBLIC_PAGES,
    ...MATRIX.map(([page]) => page.split("?")[0]),
  ]);
  expect(routes.sort()).toEqual([...rows].sort());
  expect(readdirSync(`${ROOT}/public`).sort()).toEqual(PUBLIC_FILES);
});

test("every tab has a row", () => {
  for (const [page, query] of Object.entries({ "/datasets/[name]": DatasetPageQuery, "/quarantine": QueuePageQuery })) {
    const tabs = MATRIX.filter(([row]) => row.startsWith(page)).flatMap(([row]) => /(?<=tab=)\w+/.exec(row) ?? []);
    expect(tabs.sort(), page).toEqual(query.shape.tab.unwrap().options.toSorted());
  }
});

test("there is no server action, which would be a way in that passes neither matrix", () => {
  const { node, edge } = built("server/server-reference-manifest");
  expect({ node, edge }).toEqual({ node: {}, edge: {} });
});

test.each(MATRIX)("%s", async (page, allowed, words) => {
  const path = page.replace(/\[\w+\]/, parameterOf(page));
  const [seen, expected] = [{}, {}];
  for (const caller of VISITORS) {
    const who = world.callers[caller];
    const { status, headers, text } = await visit(path, who);
    const isSentAway = status === 307 && headers.location.startsWith("/sign-in");
    seen[caller] = status >= 500 ? status : text.includes(words) ? "sees" : isSentAway ? "sent away" : "does not see";
    expected[caller] = allowed.includes(caller) ? "sees" : SIGNED_IN.includes(caller) ? "does not see" : "sent away";
    if (!STEWARDS.includes(caller)) expect(text, caller).not.toContain(ROW_VALUE);
  }
  expect(seen).toEqual(expected);
  for (const caller of ["signed out", "viewer"]) {
    const { headers } = world.callers[caller];
    const alone = await fetch(server.url + path, {
      headers: { ...headers, ...holdingLayouts(page) },
    });
    expect(alone.headers.get("content-type")).toContain("text/x-component");
    const payload = await alone.text();
    expect(/NEXT_REDIRECT;\w+;\/sign-in/.test(payload), caller).toBe(caller !== "viewer");
    if (!allowed.includes(caller)) expect(payload, caller).not.toContain(words);
  }
});

test("security headers are on pages, redirects, API answers, errors and static files", async () => {
  const [script] = /\/_next\/static\/[^"]+\.js/.exec((await visit("/sign-in")).text);
  const answers = { "/sign-in": 200, "/": 307, "/api/health": 200, "/api/v1/me": 401, "/nowhere": 404, "/%": 404 };
  for (const [path, status] of Object.entries({
    ...answers,
    [script]: 200,
    "/icon.svg": 200,
    "/_next/static/a": 404,
  })) {
    const answer = await visit(path);
    expect(answer, path).toMatchObject({
      status,
      headers: {
        "content-security-policy": expect.stringMatching(
          /^default-src 'self'; script-src 'self' 'nonce-[^']+';.*frame-ancestors 'none'$/,
        ),
        "x-content-type-options": "nosniff",
        "x-frame-options": "DENY",
        "referrer-policy": "same-origin",
        "cross-origin-resource-policy": "same-origin",
      },
    });
    for (const name of ["strict-transport-security", "x-powered-by", "access-control-allow-origin"])
      expect(answer.headers, path).not.toHaveProperty(name);
  }
  for (const path of ["/", "/api/v1/me"])
    expect((await visit(path, world.callers.admin)).headers["cache-control"], path).toContain("no-store");
});

test("a name that another site could point here is refused, with or without a token", async () => {
  const asking = (host, path, token?) => visit(path, { token, headers: { host } });
  const ours = ["localhost:1", "[::1]:3000", "127.0.0.1", "sluice:3000", "a.b.svc.cluster.local", "b.example.com."];
  for (const host of ours) expect((await asking(host, "/sign-in")).status, host).toBe(200);
  for (const host of ["x.example.com:3000", "127.0.0.1.example.com", "localhost.example.com", "a b"]) {
    for (const path of ["/sign-in", "/api/v1/me"]) {
      const { status, text } = await asking(host, path, world.callers.SLUICE_ADMIN_TOKEN.token);
      expect([status, text], host).toEqual([403, expect.stringContaining("SLUICE_ALLOWED_HOSTS")]);
    }
  }
  expect((await asking("x.example.com", "/api/health")).status).toBe(200);
});

const post = (path, body, headers = {}) =>
  fetch(`${server.url}/api/v1/${path}`, { method: "POST", body: JSON.stringify(body), headers });

test("another site can neither sign a browser in nor use a one-time link", async () => {
  const credentials = { email: "viewer@example.com", password: PASSWORD };
  for (const sent of [
    { "sec-fetch-site": "cross-site" },
    { origin: "http://x.test" },
    { origin: "null" },
    { origin: "http://x.test", authorization: "Basic YTpi" },
  ]) {
    for (const path of ["session", "invitations/accept"])
      expect((await post(path, credentials, sent)).status).toBe(403);
  }
  expect((await post("session", credentials, { origin: server.url })).status).toBe(200);
});

test("wrong passwords still count after a restart, whatever address the client claims", async () => {
  const claims = { "x-forwarded-for": "127.0.0.9", "x-sluice-client": "127.0.0.9" };
  expect((await post("session", { email: "editor@example.com", password: PASSWORD }, claims)).status).toBe(429);
});

test("`sluice reset-password` prints a link that lets in someone who is shut out", async () => {
  const { stdout } = await server.sluice(["reset-password", "Editor@example.com"]);
  const answer = await post("invitations/accept", { token: tokenIn(stdout), password: "another long password" });
  const session = { headers: { cookie: answer.headers.get("set-cookie").split(";")[0] } };
  expect((await visit("/api/v1/me", session)).text).toContain("editor@example.com");
  expect((await visit("/api/v1/me", world.callers.editor)).status).toBe(401);
  expect((await server.sluice(["reset-password", "nobody@example.com"])).stderr).toContain("There is no user");
});
