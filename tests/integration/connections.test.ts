import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openSealed } from "@/cli/client/connections";
import { parseConnectionUrl } from "@/lib/model/connection";
import { db } from "@/lib/platform/store/current";
import { findConnection } from "@/lib/services/connections/find";
import { addToken } from "../support/access";
import { call, get, ok } from "../support/api";
import { contractOf } from "../support/schedule";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => void vi.unstubAllEnvs());

const SECRET = "s3cr3t p@ss/w#rd?100% é";
const SIGN_OF_SECRET = "s3cr3t";
const ADDRESS = "postgresql://reader@db.example.com:5432/shop";
const add = (name = "shop", url = ADDRESS) => ok("POST", "connections", { name, url, secret: SECRET });
const secretOf = async (name) => parseConnectionUrl((await findConnection(name)).url).password;
const errorOf = async (...request) => (await call(...request)).body.error?.message;

/** Refuses everyone, and quotes what it was sent. */
async function startEcho() {
  const passwords = [];
  const server = createServer((request, response) => {
    passwords.push(Buffer.from(request.headers.authorization?.split(" ")[1] ?? "", "base64").toString());
    response.writeHead(401).end(`Bad credentials: ${passwords.at(-1)}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { passwords, url: `trino://reader@127.0.0.1:${server.address().port}` };
}

test("a secret is kept exactly, typed alone or in the URL, and is in no answer, audit entry or stored text", async () => {
  const answers = [
    await add(" Shop "),
    await ok("POST", "connections", {
      name: "pasted",
      url: ` postgres://reader:${encodeURIComponent(SECRET)}@DB.example.com:5432/shop\n`,
    }),
    await ok("PATCH", "connections/shop", { secret: SECRET }),
  ];
  expect([await secretOf("shop"), await secretOf("pasted")]).toEqual([SECRET, SECRET]);
  expect(answers).toMatchObject(Array(3).fill({ engine: "postgresql", address: ADDRESS, hasSecret: true }));
  const audit = (await get("audit")).items;
  expect(audit[0]).toMatchObject({ action: "connection.change", detail: "new secret" });
  const seen = [answers, audit, await get("connections"), await db().prisma.connection.findMany()];
  expect(JSON.stringify(seen)).not.toContain(SIGN_OF_SECRET);
});

test.each([
  ["postgresql://reader:s3cr3t/x@db/shop", "%2F"],
  ["postgresql://reader@db/shop?password=s3cr3t", "before the @"],
  ["databricks://s3cr3t@dbc.example.com/abc", "token:TOKEN"],
  ["mysql://reader:s3cr3t@db/shop", "starts with postgresql://"],
  ["trino://reader:s3cr3t@trino.example.com?sslmode=disable", "plain HTTP"],
])("%s is refused with its cause, and not quoted", async (url, cause) => {
  const message = await errorOf("POST", "connections", { name: "shop", url });
  expect(message).toContain(cause);
  vi.stubEnv("SLUICE_CONNECTION_SHOP", url);
  const listed = await get("connections/shop");
  expect(listed).toMatchObject({ address: null, fault: message });
  expect(JSON.stringify([listed, await ok("POST", "connections/shop/test")])).not.toContain(SIGN_OF_SECRET);
});

test("an edit keeps the secret, unless it would go to another host, port or user, or less safely", async () => {
  await add();
  await ok("PATCH", "connections/shop", { url: ADDRESS.replace("shop", "archive") });
  expect(await secretOf("shop")).toBe(SECRET);
  const moves = [
    ["db.", "other."],
    ["5432", "5433"],
    ["reader", "writer"],
    ["shop", "shop?sslmode=disable"],
  ];
  for (const [from, to] of moves)
    expect(await errorOf("PATCH", "connections/shop", { url: ADDRESS.replace(from, to) })).toContain("secret again");
  expect(await errorOf("PATCH", "connections/shop", { url: "trino://reader:x@db.example.com" })).toContain("engine");
  expect((await get("connections/shop")).address).toContain("archive");

  await ok("PATCH", "connections/shop", { url: "postgresql://reader:new@other.example.com/shop" });
  expect(await secretOf("shop")).toBe("new");
  expect(await ok("PATCH", "connections/shop", { secret: "" })).toMatchObject({ hasSecret: false });
  expect(await secretOf("shop")).toBe("");
});

test("a test sends the stored secret to its own host only, and is remembered until the next edit", async () => {
  const [own, other] = [await startEcho(), await startEcho()];
  await add("lake", own.url);
  expect(await errorOf("POST", "connections/lake/test", { url: other.url })).toContain("secret again");
  await ok("POST", "connections/lake/test", { url: `${own.url}/tpch` });
  expect([other.passwords, own.passwords[0]]).toEqual([[], `reader:${SECRET}`]);
  expect((await get("connections/lake")).lastTest).toBeNull();

  const outcome = await ok("POST", "connections/lake/test");
  expect(outcome).toMatchObject({ ok: false, sentence: expect.not.stringContaining(SIGN_OF_SECRET) });
  expect((await get("connections/lake")).lastTest).toEqual(outcome);
  expect((await ok("PATCH", "connections/lake", { secret: "another" })).lastTest).toBeNull();
});

test("a variable is listed read-only, and wins over a stored connection of its name", async () => {
  await add();
  vi.stubEnv("SLUICE_CONNECTION_SHOP", "trino://ops:from-the-variable@trino.example.com/hive");
  vi.stubEnv("SLUICE_CONNECTION_events", "kafka://a.example.com:9092,b.example.com:9092");
  expect((await get("connections")).items).toMatchObject([
    { name: "events", engine: "kafka", stored: null },
    { name: "shop", address: "trino://ops@trino.example.com/hive", stored: { by: "admin token" } },
  ]);
  expect(await secretOf("shop")).toBe("from-the-variable");
  expect((await openSealed(await get("connections/shop/sealed"))).url).toContain("from-the-variable");
  expect(await errorOf("PATCH", "connections/shop", { secret: "x" })).toContain("SLUICE_CONNECTION_SHOP");
  expect(await errorOf("POST", "connections", { name: "events", url: ADDRESS })).toContain("SLUICE_CONNECTION_events");
  expect(await errorOf("DELETE", "connections/events")).toContain("SLUICE_CONNECTION_events");
  await ok("DELETE", "connections/shop");
  expect(await get("connections/shop")).toMatchObject({ stored: null });
});

test("removing one that is in use says by what, going by each dataset's newest contract", async () => {
  await add();
  const send = (keys, at?) => ok("POST", "contracts", { text: contractOf({ target: undefined, ...keys }), at });
  const onShop = { connection: "shop", table: "orders" };
  await send({ source: onShop });
  await send({ dataset: "copy", reconcile: [{ name: "rows", measures: { n: "count(*)" }, against: onShop }] });
  await send({ dataset: "moved", source: onShop }, "2026-01-01T00:00:00Z");
  await send({ dataset: "moved", source: { ...onShop, connection: "lake" } });
  expect((await get("connections/shop")).uses).toMatchObject([
    { by: "copy", what: "Reconciliation rows" },
    { by: "orders", what: "Source" },
  ]);
  expect(await errorOf("DELETE", "connections/shop")).toContain("in use by copy and orders");
  await ok("DELETE", "connections/shop?force=true");
  await expect(findConnection("shop")).rejects.toThrow(/Settings > Connections, or set SLUICE_CONNECTION_SHOP/);
});

test("a token gets only the sealed URL, which takes the server's key; without it the secret can be typed again", async () => {
  await add();
  const sealed = await get("connections/shop/sealed", await addToken("ingest"));
  expect(Buffer.from(sealed.sealed, "base64").toString()).not.toContain(SIGN_OF_SECRET);
  expect(await openSealed(sealed)).toEqual(await findConnection("shop"));
  expect((await call("GET", "connections/shop/sealed", undefined, await addToken("viewer"))).status).toBe(403);
  expect((await call("GET", "connections", undefined, await addToken("editor"))).status).toBe(403);

  vi.stubEnv("SLUICE_SECRET_KEY", "another-key-that-is-long-enough-to-be-taken");
  await expect(openSealed(sealed)).rejects.toThrow(/SLUICE_SECRET_KEY.*SLUICE_CONNECTION_SHOP/);
  expect(await ok("POST", "connections/shop/test")).toMatchObject({ sentence: expect.stringContaining("key") });
  await ok("PATCH", "connections/shop", { secret: "again" });
  expect(await secretOf("shop")).toBe("again");
});
