import { spawnSync } from "node:child_process";

/** The rows that broke each check, and all the rows as `row_count`. */
export type Counts = Record<string, number | string | undefined>;

export interface Lap {
  seconds: number;
  counts?: Counts;
  peakMib?: number;
}

/** A tool, set up one way for one job. */
export interface Entrant {
  tool: string;
  setUp?: string;
  run(): Lap;
}

/** Times a whole process. One that is ended at its cap takes infinitely long, and has no output. */
export function timeProcess(
  [program = "", ...args]: string[],
  { env, capSeconds, exitCode = 0 }: { env?: Record<string, string>; capSeconds?: number; exitCode?: number } = {},
): { seconds: number; stdout?: string } {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    // Node reads extra certificates at every start, which no tool here needs.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: capSeconds && capSeconds * 1000,
    killSignal: "SIGKILL",
  });
  const seconds = (performance.now() - start) / 1000;
  if (error && "code" in error && error.code === "ETIMEDOUT") return { seconds: Number.POSITIVE_INFINITY };
  if (status !== exitCode) throw new Error(`${program} ${args.join(" ")} failed:\n${error ?? stdout + stderr}`);
  return { seconds, stdout };
}

export function outputOf(command: string[]): string {
  return timeProcess(command).stdout ?? "";
}

/** For a process that prints its counts as JSON. */
export function lapOf({ seconds, stdout }: ReturnType<typeof timeProcess>): Lap {
  return { seconds, counts: stdout === undefined ? undefined : JSON.parse(stdout) };
}
