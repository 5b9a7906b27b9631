// Answers that the real engines of the tests never give, from a scripted server.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { collect } from "@/lib/engine/warehouse/connectors/driver";
import { openWarehouse } from "@/lib/engine/warehouse/open";

const SECRET = "a-secret-that-is-long";
const busy = (status) => ({ http: status, headers: { "retry-after": "0" } });

/** `answer` gives a JSON body, or `{ http, headers, body }`. */
async function serve(urlOf, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const asked = { line: `${request.method} ${request.url}`, headers: request.headers, body: await text(request) };
    requests.push(asked);
    const given = answer(asked);
    const { http, headers, body } = given.http ? given : { http: 200, body: JSON.stringify(given) };
    response.writeHead(http, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const open = () => openWarehouse({ name: "lake", url: urlOf(host) }, { timeoutMs: 30_000, timezone: "UTC" });
  return { requests, host, open };
}

/** Gives the answers in turn, to everything but the opening of the session. */
async function databricks(answers, user = "token") {
  const server = await serve(
    (host) => `databricks://${user}:${SECRET}@${host}/abc`,
    ({ line }) => (line.endsWith("/sessions") ? { session_id: "1" } : answers.shift()),
  );
  return { ...server, ...(await server.open()) };
}

const succeeded = (result, manifest = {}) => ({
  statement_id: "s",
  status: { state: "SUCCEEDED" },
  manifest: { schema: { columns: [{ name: "at", type_text: "TIMESTAMP" }] }, ...manifest },
  result,
});
const failed = (message) => ({
  statement_id: "s",
  status: { state: "FAILED", error: { error_code: "BAD_REQUEST", message } },
});

test("Databricks is asked again while it is busy, and polled until it is done", async () => {
  const pending = { statement_id: "s", status: { state: "PENDING" } };
  const rows = succeeded({ data_array: [["2021-06-15T12:34:56.780-07:00"], [null]] });
  const { query } = await databricks([busy(429), busy(503), pending, busy(502), rows]);
  expect(await query("SHOW TABLES")).toEqual([["2021-06-15T12:34:56.78-07:00"], [null]]);
});

test("a statement that may have been taken is not sent twice, and a redirect is not followed", async () => {
  const { query, requests } = await databricks([busy(502), { http: 307, headers: { location: "/elsewhere" } }]);
  await expect(query("SHOW TABLES")).rejects.toThrow("HTTP 502");
  await expect(query("SHOW TABLES")).rejects.toThrow("HTTP 307");
  expect(requests).toHaveLength(3);
});

test("an answer that is cut short is an error, never fewer rows", async () => {
  const row = { data_array: [[null]] };
  const { query } = await databricks([succeeded(row, { truncated: true }), succeeded(row, { total_row_count: 2 })]);
  await expect(query("SHOW TABLES")).rejects.toMatchObject({ trouble: "resources" });
  await expect(query("SHOW TABLES")).rejects.toThrow("announced 2 rows and sent 1");
});

test("an external link gets its own headers and no token, and no error quotes it", async () => {
  const answers = [];
  const { stream, requests, host } = await databricks(answers);
  const link = { external_link: `http://${host}/blob?signature=private`, http_headers: { "x-key": "k" } };
  const start = [succeeded({}), succeeded({ external_links: [link] })];
  answers.push(...start, { http: 200, headers: { "content-encoding": "gzip" }, body: gzipSync("[[null]]") });
  expect(await collect(stream("SELECT 1"))).toEqual([[null]]);
  expect(requests.at(-1).headers).toMatchObject({ "x-key": "k" });
  expect(requests.at(-1).headers).not.toHaveProperty("authorization");
  answers.push(...start, { http: 403, body: "signature=private" });
  await expect(collect(stream("SELECT 1"))).rejects.toThrow(/^(?!.*private).*HTTP 403/);
});

test("a service principal's token is renewed before it expires", async () => {
  const token = (access_token, expires_in) => ({ access_token, expires_in });
  const { query, requests } = await databricks(
    [token("old", 30), token("new", 3600), succeeded({}), succeeded({})],
    "app",
  );
  await query("SHOW TABLES");
  await query("SHOW TABLES");
  const used = requests.map(({ headers }) => headers.authorization).filter((header) => header.startsWith("Bearer"));
  expect(used).toEqual(["Bearer old", "Bearer new", "Bearer new"]);
});

test.each([
  [
    "[INSUFFICIENT_PERMISSIONS] Insufficient privileges:\nUser does not have SELECT on Table 'a'. SQLSTATE: 42501",
    "denied",
    "SELECT on Table",
  ],
  ["Job aborted: java.lang.OutOfMemoryError while reading ada", "resources", "out of resources"],
  ["[USER_RAISED_EXCEPTION] ada SQLSTATE: P0001", "statement", "USER_RAISED_EXCEPTION"],
  [
    "[CAST_INVALID_INPUT] The value 'ada SQLSTATE: 42000 OUT_OF_MEMORY' is bad. SQLSTATE: 22018",
    "statement",
    "CAST_INVALID",
  ],
  [
    "\n[PARSE_SYNTAX_ERROR] Syntax error at 'X'. SQLSTATE: 42601\n\n== SQL ==\nX 'ada'",
    "statement",
    "Syntax error at 'X'",
  ],
])("Databricks's %j is classed, and quotes no value", async (said, trouble, cause) => {
  const { query } = await databricks([failed(said)]);
  const error = await query("SHOW TABLES").catch((thrown) => thrown);
  expect(error).toMatchObject({ trouble, message: expect.stringContaining(cause) });
  expect(error.message).not.toContain("ada@");
});

test("Trino's links are followed on the connection's own host, and a forgotten transaction is begun again", async () => {
  const begun = (id) => ({ http: 200, headers: { "x-trino-started-transaction-id": id }, body: "{}" });
  const answers = [
    ...[begun("old"), { error: { errorName: "UNKNOWN_TRANSACTION" } }, {}, begun("new")],
    ...[{ nextUri: "http://127.0.0.1:1/v1/next" }, busy(503), { columns: [{ type: "bigint" }], data: [[7]] }],
  ];
  const { open, requests } = await serve(
    (host) => `trino://ada:${SECRET}@${host}?auth=token`,
    () => answers.shift(),
  );
  expect(await (await open()).query("SELECT 7")).toEqual([["7"]]);
  expect(requests[4].headers).toMatchObject({ "x-trino-transaction-id": "new", "x-trino-user": "ada" });
  expect(requests.at(-1)).toMatchObject({ line: "GET /v1/next", headers: { authorization: `Bearer ${SECRET}` } });
});

test.each([
  [{ http: 401, body: `Bad credentials: ${SECRET}` }, /refused the sign-in.*Bad credentials: …$/],
  [{ http: 200, body: "<html>" }, /not Trino's/],
  [{ status: "ok" }, /read-only transaction/],
])("a server that is not a willing Trino is named as down", async (answer, cause) => {
  const { open } = await serve(
    (host) => `trino://ada:${SECRET}@${host}`,
    () => answer,
  );
  await expect(open()).rejects.toMatchObject({ trouble: "down", message: expect.stringMatching(cause) });
});
