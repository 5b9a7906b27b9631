// A limit on the size of files needs no mount, so this runs on every system.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newSite } from "../support/engine";
import { ROOT, startServer } from "../support/server";

/** A shell's blocks have 512 or 1,024 bytes. A new store fits either way. */
const BLOCKS = 8192;

test("a SQLite store that may not grow refuses writes by name, and keeps all that it acknowledged", async (context) => {
  const site = newSite();
  const [bin, dataDir] = [site.path("sluice"), site.path("data")];
  writeFileSync(bin, `#!/bin/sh\nulimit -f ${BLOCKS}\nexec "${ROOT}dist/sluice.js" "$@"\n`, { mode: 0o755 });
  let server = await startServer({ dataDir, bin });
  context.onTestFinished(() => server.stop());
  const quarantine = Array.from({ length: 100 }, () => ({ reasons: ["short"], values: { text: "x".repeat(4000) } }));
  const send = (id) => {
    const run = { dataset: "shop.notes", id: `${id}`, at: "2026-01-01T00:00:00Z", checks: [], quarantine };
    return server.api.call("POST", "runs", { runs: [{ ...run, rows: { received: 100, quarantined: 100 } }] });
  };
  const totals = async () => (await server.api.get("quarantine/ledger?dataset=shop.notes")).totals;

  let [stored, answer] = [0, await send(0)];
  while (answer.status === 200 && stored < 200) answer = await send(++stored);
  expect([answer.status, answer.body.error?.message]).toEqual([
    503,
    `The disk that holds ${dataDir} fails, or a quota or size limit is reached.`,
  ]);
  expect(await totals()).toMatchObject({ received: 100 * stored, pending: 100 * stored });

  await server.stop();
  server = await startServer({ dataDir });
  expect((await send(stored)).body.lines[0]).toMatchObject({ added: 1, known: 0 });
  expect(await totals()).toMatchObject({ received: 100 * (stored + 1), pending: 100 * (stored + 1) });
});
