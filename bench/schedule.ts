// What the scheduler adds to a check: the same contracts by `sluice check`, `sluice run --wait`, the API and a worker.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isActive } from "@/lib/model/tasks";
import type { TaskView } from "@/lib/model/views/schedule";
import { percentile, printTable, timed } from "./measure";
import { peakMibOf, type Server, withServer } from "./server";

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

/** Gives `use` the process id of a worker that has the folder to itself. */
async function withWorker(
  server: Server,
  dataDir: string,
  folder: string,
  use: (pid: number) => Promise<void>,
): Promise<void> {
  const { url } = JSON.parse(readFileSync(join(dataDir, "server.json"), "utf8"));
  const { token } = JSON.parse(await server.send("POST", "/api/v1/tokens", { name: "bench", role: "worker" }));
  const env = { ...process.env, SLUICE_DATA_DIR: dataDir, SLUICE_URL: url, SLUICE_TOKEN: token };
  const worker = spawn(process.execPath, ["dist/sluice.js", "worker"], {
    env: { ...env, SLUICE_ALLOWED_FOLDERS: folder },
    stdio: ["ignore", "ignore", "pipe"],
  });
  try {
    await new Promise((resolve, reject) => {
      worker.stderr.on("data", (text) => String(text).includes("Connected") && resolve(undefined));
      worker.on("exit", () => reject(new Error("The worker did not start")));
    });
    await use(worker.pid as number);
  } finally {
    if (worker.kill()) await once(worker, "exit");
  }
}

export async function benchSchedule(only = ""): Promise<void> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sluice-bench-")));
  const [dataDir, folders] = [join(root, "data"), { server: join(root, "server"), worker: join(root, "worker") }];
  for (const folder of Object.values(folders)) mkdirSync(folder);
  process.env.SLUICE_ALLOWED_FOLDERS = folders.server;
  const env = { ...process.env, SLUICE_DATA_DIR: dataDir, SLUICE_URL: "", SLUICE_TOKEN: "" };
  const sluice = (...args: string[]): Promise<unknown> =>
    promisify(execFile)(process.execPath, ["dist/sluice.js", ...args], { env });

  async function measure(server: Server, workerPid: number): Promise<void> {
    const register = (file: string): Promise<string> => server.send("POST", "/api/v1/schedules", { file });
    const rows: Record<string, string>[] = [];
    for (const [name, size] of Object.entries(SIZES).filter(([name]) => name.includes(only))) {
      const file = writeFeed(folders.server, name, size);
      await register(file);
      await register(writeFeed(folders.worker, `${name}_far`, size));
      rows.push({
        "CSV rows": size.toLocaleString("en"),
        "`sluice check`": await median(() => sluice("check", file)),
        "`sluice run --wait`": await median(() => sluice("run", name, "--wait")),
        "API, as Run now": await median(() => runByApi(server, name)),
        "API, on a worker": await median(() => runByApi(server, `${name}_far`)),
      });
    }
    printTable(`From the request to the verdict, median of ${REPEATS}`, rows);

    const queues: Record<string, string>[] = [];
    for (const [runner, folder] of Object.entries(folders)) {
      const names = Array.from({ length: QUEUED }, (_, index) => `${runner}${index}`);
      for (const name of names) await register(writeFeed(folder, name, SIZES.small));
      const ms = await timed(() => Promise.all(names.map((name) => runByApi(server, name))));
      const peak = peakMibOf(runner === "server" ? server.pid : workerPid);
      queues.push({ "Run by": runner, "All done in": `${Math.round(ms)} ms`, "Its peak": `${Math.round(peak)} MiB` });
    }
    printTable(`A queue of ${QUEUED} small feeds`, queues);
  }

  await withServer(dataDir, (server) =>
    withWorker(server, dataDir, folders.worker, (pid) => measure(server, pid)),
  ).finally(() => rmSync(root, { recursive: true, force: true }));
}
