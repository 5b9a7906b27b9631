// A throwaway nginx on loopback.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, installPackage } from "./programs";
import { type Daemon, startDaemon } from "./service";

const TEMPORARY = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

function findNginx(): string | undefined {
  return findProgram(["nginx"], ["/usr/sbin"]);
}

export function installNginx(): void {
  if (!findNginx()) installPackage("nginx");
}

/** Serves `site`, the text of a file in `conf.d`, and writes only in `folder`. */
export function startNginx(site: string, folder: string): Daemon {
  installNginx();
  const paths = TEMPORARY.map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  // One process, since root's workers would run as another user, who cannot write in the folder.
  const main = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}";
  writeFileSync(join(folder, "nginx.conf"), `${main}\nhttp {\naccess_log access.log; ${paths}\n${site}}\n`);
  return startDaemon(findNginx() ?? "nginx", ["-p", folder, "-c", "nginx.conf"], join(folder, "nginx.log"));
}
