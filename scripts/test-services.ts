// Runs the integration tests on a real PostgreSQL, and the tests in tests/services. Arguments go to Vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "./postgres";

const postgres = await startPostgres();
const vitest = spawn(
  process.execPath,
  ["node_modules/vitest/vitest.mjs", "run", "--project=integration", "--project=services", ...process.argv.slice(2)],
  { stdio: "inherit", env: { ...process.env, SLUICE_TEST_POSTGRES_URL: postgres.url } },
);
// Passed on, so that this script lives to stop PostgreSQL.
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => vitest.kill(signal));
const [code] = await once(vitest, "exit");
postgres.stop();
process.exitCode = code ?? 1;
