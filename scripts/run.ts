import { spawnSync } from "node:child_process";

/** Runs a program to its end, and ends this script if it fails. Its output is progress, so it goes to stderr. */
export function run(program: string, args: string[], env: Record<string, string> = {}): void {
  const { status, error } = spawnSync(program, args, { stdio: ["inherit", 2, 2], env: { ...process.env, ...env } });
  if (status === 0) return;
  console.error(`${[program, ...args].join(" ")} failed${error ? `: ${error.message}` : "."}`);
  process.exit(2);
}
