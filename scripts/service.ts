// What the throwaway servers of the tests share.
import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const CACHE = fileURLToPath(new URL("../.cache", import.meta.url));

/** Most of a short-lived JVM's time goes to its optimising compiler, which would never pay that back. */
export const QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:ReservedCodeCacheSize=200m"];

const START_SECONDS = 600;

export interface Service {
  url: string;
  stop(): void;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Runs an installer to its end, and lets this process go on with other work meanwhile. */
export async function install(program: string, args: string[]): Promise<void> {
  const installer = spawn(program, args, { stdio: ["ignore", "ignore", "inherit"] });
  const stop = (): void => void installer.kill();
  process.on("exit", stop);
  const [code] = await once(installer, "exit").finally(() => process.off("exit", stop));
  if (code !== 0) throw new Error(`${[program, ...args].join(" ")} failed.`);
}

export interface Daemon {
  pid: number;
  /** Throws with the end of its log if it exits first. */
  until(isReady: () => boolean | Promise<boolean>): Promise<void>;
  stop(): void;
}

/** Starts a program in a process group of its own, which ends when this process does. */
export function startDaemon(program: string, args: string[], log: string, options: SpawnOptions = {}): Daemon {
  const output = openSync(log, "w");
  const child = spawn(program, args, { stdio: ["ignore", output, output], detached: true, ...options });
  closeSync(output);
  let failure: string | undefined;
  child.on("error", (error) => (failure = error.message));
  child.on("exit", (code, signal) => (failure = `it exited with ${code ?? signal}`));
  function stop(): void {
    process.off("exit", stop);
    if (child.pid && !failure) process.kill(-child.pid, "SIGKILL");
  }
  process.on("exit", stop);
  return {
    pid: child.pid as number,
    stop,
    async until(isReady) {
      const deadline = Date.now() + START_SECONDS * 1000;
      while (!(await isReady())) {
        if (failure || Date.now() > deadline)
          throw new Error(
            `${program} did not start: ${failure ?? "timed out"}.\n${readFileSync(log, "utf8").slice(-4000)}`,
          );
        await sleep(250);
      }
    },
  };
}
