// @module-tag long
import { expect, test } from "vitest";
import { startPostgres } from "@/scripts/postgres";
import { runSluice } from "../support/server";
import { eventually, newStoreOnPostgres } from "../support/workers";
import { startWorkload } from "./support/workload";

const CAUSE = "The PostgreSQL store is not available";

test("a server outlives PostgreSQL's crash and restart in the middle of writes, and says what is wrong meanwhile", async (context) => {
  const postgres = await startPostgres({ fsync: true });
  context.onTestFinished(postgres.stop);
  const env = await newStoreOnPostgres(postgres.url);
  const { clients, server, verify } = await startWorkload(context, { env });
  const health = () => server.api.call("GET", "/api/health");

  for (const [mode, kind] of [
    ["immediate", "release"],
    ["fast", "repair"],
    ["immediate", "import"],
  ]) {
    clients.resume(server.api);
    const earlier = clients.refusals.length;
    await clients.until(() => clients.kindsUnderWay().includes(kind), kind);
    postgres.halt(mode);
    await clients.until(() => clients.refusals.slice(earlier).some((each) => each.kind === kind), "its refusal");
    expect(await health()).toMatchObject({ status: 503, body: { error: { message: expect.stringContaining(CAUSE) } } });
    postgres.start();
    await eventually(async () => (await health()).status).toBe(200);
  }
  await verify();
  // An action that had failed, and not gone on by itself, would be among these with other words.
  for (const { message } of clients.refusals) expect(message).toMatch(new RegExp(`^${CAUSE}`));

  postgres.halt("fast");
  const gate = await server.sluice(["gate", "shop.events"]);
  expect([gate.code, gate.stdout + gate.stderr]).toEqual([2, expect.stringContaining(CAUSE)]);
  const second = await runSluice(["serve", "--port", "0"], { env: { ...env, SLUICE_DATA_DIR: server.dataDir } });
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining("Cannot connect to SLUICE_DATABASE_URL") });
  const { code, stderr } = await server.stop();
  expect([code, stderr]).toEqual([0, expect.stringContaining(`"cause":"${CAUSE}`)]);
  expect(stderr).not.toMatch(/"stack"|^\s+at /m);
});
