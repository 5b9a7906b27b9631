// Each command once, in an order that gives it work to do.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chunksOf } from "@/lib/model/collections";
import { timeProcess } from "../checks/entrant";
import { ADMIN, type Server, withServer } from "../server";
import { DATASET, type Inputs } from "./inputs";

const PROGRAM = "dist/sluice.js";
const RUNS_PER_REQUEST = 1000;

async function secondsToServe(env: Record<string, string>): Promise<number> {
  const start = performance.now();
  const server = spawn(process.execPath, [PROGRAM, "serve", "--port", "0"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    for await (const line of createInterface(server.stdout)) {
      const [origin] = /http:\/\/[\w.]+:\d+/.exec(line) ?? [];
      if (origin && (await fetch(`${origin}/api/health`)).ok) return (performance.now() - start) / 1000;
    }
    throw new Error("The server did not start");
  } finally {
    if (server.kill()) await once(server, "exit");
  }
}

/** Gives each command's seconds. `url` is the PostgreSQL that has the inputs' table. */
export async function tour(folder: string, url: string, inputs: Inputs): Promise<Map<string, number>> {
  const { csv, fileContract, tableContract, versions, runs } = inputs;
  const work = mkdtempSync(join(folder, "tour-"));
  const [dataDir, backup] = [join(work, "data"), join(work, "backup")];
  const own = { SLUICE_DATA_DIR: dataDir, SLUICE_DATABASE_URL: "", SLUICE_URL: "", SLUICE_TOKEN: "" };
  const env = { ...own, SLUICE_CONNECTION_BENCH: url };
  const times = new Map<string, number>();

  function time(label: string, args: string[], expected = /(?:)/, exitCode = 0): void {
    const { seconds, stdout = "" } = timeProcess([process.execPath, PROGRAM, ...args], { env, exitCode });
    if (!expected.test(stdout)) throw new Error(`sluice ${args.join(" ")} printed:\n${stdout}`);
    times.set(label, seconds);
  }

  time("`--help`", ["--help"]);
  time("`init`", ["init", csv, "--out", join(work, "drafted.yml")]);
  time("`contract schema`", ["contract", "schema"]);
  time("`contract diff`", ["contract", "diff", ...versions], /breaking/, 1);
  time("`sql`", ["sql", tableContract], /SELECT/);
  time("`check`, keeping its report", ["check", fileContract], /quarantined/);
  const outbox = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((path) => path.endsWith("outbox"));

  async function whileServing({ send }: Server): Promise<void> {
    for (const some of chunksOf(runs, RUNS_PER_REQUEST)) await send("POST", "/api/v1/runs", { runs: some });
    time("`resend`", ["resend", join(dataDir, outbox ?? "")], /Sent 1 of 1/);
    time("`contract push`", ["contract", "push", versions[0]], /Registered/);
    time("`gate`", ["gate", DATASET], /open/i);
    time("`reset-password`", ["reset-password", ADMIN.email], /^http/);
    await send("POST", "/api/v1/quarantine/repair", { dataset: DATASET, filter: {}, set: { currency: "EUR" } });
    await send("POST", "/api/v1/quarantine/release", { dataset: DATASET });
    time("`quarantine pull`", ["quarantine", "pull", fileContract, "--out", join(work, "out")], /Released [1-9]/);
    time("`backup`, from the server", ["backup", backup]);
  }
  await withServer(dataDir, whileServing, { args: ["--allow-folder", folder] });

  time("`backup`, with no server", ["backup", backup]);
  time("`restore`", ["restore", backup, "--replace"], /Restored/);
  times.set("`serve`, until it answers", await secondsToServe(env));
  rmSync(work, { recursive: true });
  return times;
}
