// Python tools for the tests and benchmarks, each set in a virtual environment of its own.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPackage } from "./programs";
import { CACHE, install } from "./service";

export const OPENLINEAGE = ["openlineage-python==1.56.0"];

const VENVS = join(CACHE, "venvs");
const THIS_SCRIPT = fileURLToPath(import.meta.url);

function execute(program: string, args: string[]): void {
  const { status, stderr, error } = spawnSync(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${[program, ...args].join(" ")} failed: ${error?.message ?? stderr}`);
}

/** The path of a Python that has these packages, as `name==version`. They are installed the first time. */
export function pythonWith(packages: string[]): string {
  const link = join(VENVS, hash("sha1", packages.join(), "hex").slice(0, 8));
  if (!existsSync(link)) {
    console.error(`Installing ${packages.join(", ")}…`);
    if (spawnSync("python3", ["-c", "import ensurepip"]).status !== 0) installPackage("python3-venv");
    mkdirSync(VENVS, { recursive: true });
    // Linked only when whole, so that an install that was killed or is still running is never used.
    const venv = mkdtempSync(`${link}-`);
    execute("python3", ["-m", "venv", venv]);
    execute(join(venv, "bin/python"), ["-m", "pip", "install", "--disable-pip-version-check", ...packages]);
    if (existsSync(link)) rmSync(venv, { recursive: true });
    else symlinkSync(venv, link);
  }
  return join(link, "bin/python");
}

/** Installs them ahead of their use, while this process does other work. */
export function installPython(packages: string[]): Promise<void> {
  return install(process.execPath, ["--import", "tsx", THIS_SCRIPT, ...packages]);
}

if (process.argv[1] === THIS_SCRIPT) pythonWith(process.argv.slice(2));
