// What the scheduler adds to a check: the same contracts by `sluice check`, by `sluice run --wait` and by the API.
import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isActive, type TaskView } from "@/lib/model/views/schedule";
import { percentile, printTable, timed } from "./measure";
import { type Server, withServer } from "./server";

const SIZES = { small: 1000, large: 2_000_000 };
const REPEATS = 5;
const QUEUED = 20;

function writeFeed(folder: string, name: string, rows: number): string {
  const lines = Array.from(
    { length: rows },
    (_, id) => `${id},${(id % 9973) / 100},${id % 1000 ? `c${id}@example.com` : "none"}`,
  );
  writeFileSync(join(folder, `${name}.csv`), `id,amount,email\n${lines.join("\n")}\n`);
  const contract = {
    dataset: name,
    source: { path: `${name}.csv` },
    target: { path: name },
    key: "id",
    columns: { id: "bigint", amount: "decimal(12,2)", email: "text" },
    expectations: [{ name: "has_email", condition: "email LIKE '%@%'", action: "quarantine" }],
  };
  writeFileSync(join(folder, `${name}.yml`), JSON.stringify(contract));
  return join(folder, `${name}.yml`);
}

async function runByApi({ send }: Server, name: string): Promise<void> {
  const path = `/api/v1/datasets/${name}/tasks`;
  let task: TaskView = JSON.parse(await send("POST", path));
  while (isActive(task)) task = JSON.parse(await send("GET", `${path}/${task.id}?wait=5`));
  if (task.outcome !== "ok") throw new Error(task.sentence);
}

async function median(work: () => Promise<unknown>): Promise<string> {
  const times: number[] = [];
  while (times.length < REPEATS) times.push(await timed(work));
  return `${Math.round(percentile(times, 0.5))} ms`;
}

export async function benchSchedule(only = ""): Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sluice-bench-")));
  const dataDir = join(folder, "data");
  process.env.SLUICE_ALLOWED_FOLDERS = folder;
  const env = { ...process.env, SLUICE_DATA_DIR: dataDir, SLUICE_URL: "", SLUICE_TOKEN: "" };
  const sluice = (...args: string[]): Promise<unknown> =>
    promisify(execFile)(process.execPath, ["dist/sluice.js", ...args], { env });
  await withServer(dataDir, async (server) => {
    const register = (file: string): Promise<string> => server.send("POST", "/api/v1/schedules", { file });
    const rows: Record<string, string>[] = [];
    for (const [name, size] of Object.entries(SIZES).filter(([name]) => name.includes(only))) {
      const file = writeFeed(folder, name, size);
      await register(file);
      rows.push({
        "CSV rows": size.toLocaleString("en"),
        "`sluice check`": await median(() => sluice("check", file)),
        "`sluice run --wait`": await median(() => sluice("run", name, "--wait")),
        "API, as Run now": await median(() => runByApi(server, name)),
      });
    }
    printTable(`From the request to the verdict, median of ${REPEATS}`, rows);

    const names = Array.from({ length: QUEUED }, (_, index) => `feed${index}`);
    for (const name of names) await register(writeFeed(folder, name, SIZES.small));
    const ms = await timed(() => Promise.all(names.map((name) => runByApi(server, name))));
    printTable("A queue of small feeds", [
      {
        Tasks: String(QUEUED),
        "All done in": `${Math.round(ms)} ms`,
        "Server's peak": `${Math.round(server.peakMib())} MiB`,
      },
    ]);
  }).finally(() => rmSync(folder, { recursive: true, force: true }));
}
