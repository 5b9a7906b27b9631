// The built command, against the API on a loopback port.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { addToken } from "../support/access";
import { call, hoursAgo, sendRuns } from "../support/api";
import { runSluice } from "../support/server";
import { ADMIN_TOKEN, withEmptyStore } from "../support/store";

withEmptyStore();

const run = (dataset, status, hours, rest = {}) => ({
  dataset,
  id: `${hours}`,
  at: hoursAgo(hours),
  checks: [{ name: "ok", status }],
  ...rest,
});

/** `before` runs ahead of each request, and hangs up on it by giving false. */
async function serve(before: (request: number) => unknown = () => true) {
  let requests = 0;
  const server = createServer(async ({ url, headers }, response) => {
    if ((await before(++requests)) === false) return response.destroy();
    const { status, text } = await call("GET", url, undefined, { token: headers.authorization.slice(7) });
    return response.writeHead(status).end(text);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const SLUICE_URL = `http://127.0.0.1:${server.address().port}`;
  return (args, SLUICE_TOKEN = ADMIN_TOKEN) =>
    runSluice(["gate", ...args.split(" ")], { env: { SLUICE_URL, SLUICE_TOKEN } });
}

test("exits 0 when open, 1 with the path when closed, and 2 whenever it cannot tell", async () => {
  await sendRuns(
    run("raw", "fail", 2, { owner: "feeds\u001b[2J" }),
    run("mart", "pass", 1, { inputs: ["raw", "new"] }),
  );
  const gate = await serve();
  const closed = await gate("mart");
  expect(closed.code).toBe(1);
  expect(closed.stdout.split("\n")).toEqual([
    "Closed: mart (2 datasets upstream)",
    "  raw (feeds\\x1b[2J) is unhealthy. ok failed.",
    "    raw > mart",
    "Not holding the gate:",
    "  1 dataset upstream is not monitored: new.",
    "",
  ]);
  const open = await gate("raw --inputs --json", (await addToken("ingest")).token);
  expect([open.code, JSON.parse(open.stdout).state]).toEqual([0, "open"]);
  const cannotTell = [
    [gate("new"), "is not monitored"],
    [gate("nothing --wait"), "no dataset named nothing"],
    [gate("mart --wait", "wrong"), "refused SLUICE_TOKEN"],
    [gate("mart --since 02:00"), "--since"],
    [(await serve(() => false))("mart --wait 0.3s"), "No answer from Sluice"],
  ] as const;
  for (const [running, words] of cannotTell) {
    const { code, stdout, stderr } = await running;
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(words)]);
  }
});

test("waits through yesterday's failure and a restart for today's result, and then goes by it", async () => {
  await sendRuns(run("mart", "fail", 20));
  const timedOut = await (await serve())("mart --since 6h --wait 0.3s --json");
  expect([timedOut.code, JSON.parse(timedOut.stdout).timedOut]).toEqual([2, true]);

  const gate = await serve((request) => (request === 3 ? sendRuns(run("mart", "pass", 2)) : request !== 2));
  expect(await gate("mart --since 6h --wait")).toMatchObject({ code: 0, stderr: expect.stringContaining("Waiting") });
  await sendRuns(run("mart", "fail", 1));
  expect(await gate("mart --since 6h --wait")).toMatchObject({ code: 1, stderr: "" });
  expect(await gate("mart --wait 0.3s")).toMatchObject({ code: 1, stderr: expect.stringContaining("Gave up") });
});
