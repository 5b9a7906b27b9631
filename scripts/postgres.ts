// A throwaway PostgreSQL on loopback.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram, IS_ROOT, installPackage } from "./programs";
import { freePort, type Service } from "./service";

const DEBIAN_HOME = "/usr/lib/postgresql";
/** PostgreSQL refuses to run as root. */
const NOBODY = 65_534;
export const POSTGRES_USER = IS_ROOT ? { uid: NOBODY, gid: NOBODY } : {};

const SETTINGS = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "ssl=on", "max_connections=200"];
const SELF_SIGN =
  "req -x509 -newkey rsa:2048 -nodes -days 7 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt";

function findInitdb(): string | undefined {
  const versions = existsSync(DEBIAN_HOME) ? readdirSync(DEBIAN_HOME).reverse() : [];
  return findProgram(
    ["initdb"],
    versions.map((version) => join(DEBIAN_HOME, version, "bin")),
  );
}

export function installPostgres(): void {
  if (!findInitdb()) installPackage("postgresql");
}

export interface Postgres extends Service {
  /** Ends the server and keeps its files. `immediate` is a crash, from which the next start has to recover. */
  halt(mode: "fast" | "immediate"): void;
  start(): void;
}

export async function startPostgres({ fsync = false } = {}): Promise<Postgres> {
  installPostgres();
  const programs = dirname(realpathSync(findInitdb() ?? "initdb"));
  const folder = mkdtempSync(join(tmpdir(), "sluice-postgres-"));
  if (IS_ROOT) chownSync(folder, NOBODY, NOBODY);
  const execute = (program: string, ...args: string[]): void => {
    execFileSync(join(programs, program), ["--pgdata=data", ...args], { cwd: folder, ...POSTGRES_USER });
  };
  const password = randomUUID();
  writeFileSync(join(folder, "password"), password, { mode: 0o644 });
  // A language's collation, as most servers have: it sorts text unlike SQLite, and the tests should meet that.
  const locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"];
  execute("initdb", "--username=sluice", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", ...locale);
  execFileSync("openssl", SELF_SIGN.split(" "), { cwd: join(folder, "data"), stdio: "pipe", ...POSTGRES_USER });
  const port = await freePort();
  const settings = `-p ${port} ${[...SETTINGS, `fsync=${fsync}`].map((setting) => `-c ${setting}`).join(" ")}`;
  const start = (): void => execute("pg_ctl", "start", "--wait", "--log=log", `--options=${settings}`);
  const halt: Postgres["halt"] = (mode) => execute("pg_ctl", "stop", `--mode=${mode}`);
  start();
  function stop(): void {
    process.off("exit", stop);
    if (existsSync(join(folder, "data/postmaster.pid"))) halt("immediate");
    rmSync(folder, { recursive: true });
  }
  process.on("exit", stop);
  return { url: `postgresql://sluice:${password}@127.0.0.1:${port}/postgres`, stop, halt, start };
}
