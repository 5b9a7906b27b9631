// The `sluice` command of a clone: installs and builds what is missing, then runs it.
import { spawnSync } from "node:child_process";

// npm passes a signal to the shell that it runs this in, and some shells die without passing it on.
const shell = process.ppid;
setInterval(() => process.ppid !== shell && process.kill(process.pid, "SIGTERM"), 200).unref();

await import("./install.js");
// Only `serve` needs the pages, and rebuilding them would break a server that is running.
const step = process.argv[2] === "serve" ? "pages" : "cli";
const build = spawnSync(process.execPath, ["--import", "tsx", "scripts/build.ts", step], { stdio: "inherit" });
if (build.status !== 0) process.exit(2);

// npm runs scripts from the clone's root, but the user's paths are relative to where they typed the command.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../dist/sluice.js");
