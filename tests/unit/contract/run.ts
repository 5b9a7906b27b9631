import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { onTestFinished } from "vitest";
import { checkContract } from "@/lib/engine/check-contract";
import { outcomeOf } from "@/lib/engine/verdicts";
import { parseContract } from "@/lib/model/contract/parse";
import type { Run } from "@/lib/model/report";

export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sluice-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function duckdb(sql: string, path = ":memory:") {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  await connection.run(sql);
  connection.closeSync();
  instance.closeSync();
}

/** `broken` has each check that did not pass, with its status and any count of failing rows. */
export async function runContract(text: string, base: string, input?: string, table?: string) {
  const { contract, unenforced } = parseContract(text, { name: "c.yml", input, table });
  const runs: Run[] = [];
  await checkContract({
    contract,
    version: "v",
    base,
    input: input && join(base, input),
    dryRun: true,
    memoryFile: join(base, ".memory"),
    limits: { seconds: 60, memoryMib: 256 },
    onChecked: async ({ run }) => void runs.push(run),
  });
  const checks = runs.flatMap((run) => run.checks);
  const broken = Object.fromEntries(
    checks
      .filter(({ status }) => status !== "pass")
      .map(({ name, status, failed }) => [name, `${status} ${failed ?? ""}`.trim()]),
  );
  return { runs, checks, broken, unenforced, outcome: outcomeOf(checks) };
}
