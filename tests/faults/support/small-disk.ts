// A tmpfs in a namespace of its own. It needs no root, gives the real ENOSPC, and cannot outlive the test's process.
// Where the system has no such namespaces the test is skipped, and size-limit.test.ts stands in for it.
import { spawn } from "node:child_process";
import { appendFileSync, chmodSync, realpathSync, statfsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, removeFolder, temporaryFolder } from "../../support/server";

const MIB = 2 ** 20;

/** `user` is whom it belongs to, as `{ uid, gid }`. */
export async function newSmallDisk({ onTestFinished, skip }, mib, user = {}) {
  const folder = realpathSync(temporaryFolder());
  chmodSync(folder, 0o755);
  const mount = `mount -t tmpfs -o size=${mib}m,mode=700 tmpfs "$0" && touch "$0/ballast" && echo mounted && read _`;
  const holder = spawn("unshare", ["--user", "--map-root-user", "--mount", "sh", "-c", mount, folder], {
    ...user,
  });
  let refusal = "";
  holder.stderr.on("data", (text) => (refusal += text));
  onTestFinished(() => {
    holder.kill("SIGKILL");
    removeFolder(folder);
  });
  holder.on("error", ({ message }) => (refusal = message));
  const isMounted = await new Promise((resolve) => {
    holder.stdout.once("data", () => resolve(true));
    holder.once("close", () => resolve(false));
  });
  skip(!isMounted, `No small disk can be mounted here: ${refusal.trim()}`);

  // The mount hides this script from those inside, who no longer need it.
  const bin = join(folder, "sluice");
  const enter = `nsenter --target ${holder.pid} --user --mount --preserve-credentials`;
  writeFileSync(bin, `#!/bin/sh\nexec ${enter} "${ROOT}dist/sluice.js" "$@"\n`, { mode: 0o755 });
  const outside = `/proc/${holder.pid}/root${folder}`;
  const ballast = join(outside, "ballast");
  const room = () => statfsSync(outside).bavail * statfsSync(outside).bsize;
  if (room() !== mib * MIB) throw new Error(`${folder} is not a disk of ${mib} MiB.`);
  return {
    /** Its path for programs that are started with `bin`. */
    folder,
    /** Its path for all others. */
    outside,
    bin,
    fill(bytesLeft = 0) {
      try {
        appendFileSync(ballast, Buffer.alloc(Math.max(0, room() - bytesLeft)));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    makeRoom: () => truncateSync(ballast),
  };
}
