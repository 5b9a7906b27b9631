// Runs the tests in tests/services and tests/faults, and the integration tests on a real PostgreSQL. Arguments go to Vitest.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { startKafka } from "./kafka";
import { startPostgres } from "./postgres";
import { startSpark } from "./spark";
import { startTrino } from "./trino";

const VITEST = "node_modules/vitest/vitest.mjs";
const CHOICE = ["--project=integration", "--project=services", "--project=faults", ...process.argv.slice(2)];
/** It names every engine, and so says nothing of which one a test uses. */
const WAREHOUSES = "warehouses.ts";

/** A test file and the support files that it reaches. */
function filesOf(file: string, found = new Set<string>()): Set<string> {
  if (found.has(file) || !existsSync(file)) return found;
  found.add(file);
  for (const [, name] of readFileSync(file, "utf8").matchAll(/from "(?:\.|[^"]*\/support)\/([\w-]+)"/g))
    filesOf(join("tests/support", `${name}.ts`), found);
  return found;
}

/** Whether a chosen test names the service's variable, or uses the warehouses and names this one or all. */
function neededBy(tests: string[]): (service: string) => boolean {
  const sources = tests.map((test) => [...filesOf(test)].filter((file) => basename(file) !== WAREHOUSES));
  const texts = sources.map((files) => files.map((file) => readFileSync(file, "utf8")).join("\n"));
  return (service) =>
    texts.some(
      (text) =>
        text.includes(`SLUICE_TEST_${service.toUpperCase()}_`) ||
        (service !== "kafka" &&
          text.includes('/warehouses"') &&
          new RegExp(`\\bENGINES\\b|\\b${service}\\b`).test(text)),
    );
}

// Each service stops when this process exits, which a signal alone would skip.
let interrupt = (_: NodeJS.Signals): unknown => process.exit(130);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => interrupt(signal));

const listed = execFileSync(process.execPath, [VITEST, "list", "--filesOnly", ...CHOICE], { encoding: "utf8" });
const isNeeded = neededBy(listed.match(/tests\/\S+\.test\.ts/g) ?? []);
const postgres = await startPostgres();
const variables = await Promise.all([
  { SLUICE_TEST_POSTGRES_URL: postgres.url },
  isNeeded("trino") && startTrino(postgres.url).then(({ url }) => ({ SLUICE_TEST_TRINO_URL: url })),
  isNeeded("databricks") && startSpark().then(({ url }) => ({ SLUICE_TEST_DATABRICKS_URL: url })),
  isNeeded("kafka") && startKafka().then(({ env }) => env),
]).catch((error: Error) => {
  console.error(error.message);
  process.exit(2);
});

const env = Object.assign({}, process.env, ...variables);
const vitest = spawn(process.execPath, [VITEST, "run", ...CHOICE], { stdio: "inherit", env });
interrupt = (signal) => vitest.kill(signal);
const [code] = await once(vitest, "exit");
process.exit(code ?? 1);
