// Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/**
 * @param {string} lockfile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, "utf8")).packages : {};
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Sluice needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(2);
}

const installed = packagesIn("node_modules/.package-lock.json");
const isOutOfDate = Object.entries(packagesIn("package-lock.json")).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
);
if (isOutOfDate) {
  console.error("Installing dependencies…");
  // No dependency needs its install script, and Prisma's would download an engine that Sluice does not use.
  const install =
    "npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error --global=false --dry-run=false";
  if (spawnSync(install, { shell: true, stdio: ["ignore", 2, 2] }).status !== 0) process.exit(2);
}
