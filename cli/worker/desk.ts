// An attempt's desk, reached through the API.
import { join } from "node:path";
import { openSealed, sealedPathOf } from "@/cli/client/connections";
import type { Desk } from "@/lib/jobs/tasks/desk";
import { SluiceError } from "@/lib/model/errors";
import { withQuery } from "@/lib/model/links";
import type { Ending, Reply } from "@/lib/model/task-protocol";
import { readEnvironmentConnection } from "@/lib/platform/connections";
import { readSettings } from "@/lib/platform/settings";
import { say } from "./say";
import { isOutage, type Patience, type Servers } from "./servers";

const ENDINGS: Record<Ending["type"], string> = {
  finished: "finished.",
  failed: "failed.",
  died: "was cut short.",
  handedBack: "handed back.",
};

/** It gives up just before the lease would run out, since the task may then be another's. */
function withinLease(leaseMs: number): Patience {
  return { tryMs: leaseMs / 3, totalMs: leaseMs * 0.9 };
}

function explainOutage(error: unknown): never {
  throw isOutage(error)
    ? new SluiceError("unavailable", `Its worker lost touch with the server. ${error.message}`)
    : error;
}

export function deskAt(servers: Servers): Desk {
  return {
    // Apart from a server's, which would clear away what belongs to the tasks of another store.
    scratchFolder: () => join(readSettings().dataDir, "worker-tasks"),
    hear({ id, lease, leaseMs }, note) {
      const path = withQuery(`/api/v1/tasks/${id}/notes`, { lease });
      return servers.call<Reply>({ method: "POST", path, body: note }, withinLease(leaseMs)).catch(explainOutage);
    },
    async findConnection(name, { leaseMs }) {
      const own = readEnvironmentConnection(name);
      if (own) return { name, url: own.url };
      return openSealed(await servers.call({ method: "GET", path: sealedPathOf(name) }, withinLease(leaseMs)));
    },
    async end({ id, lease, leaseMs, dataset }, ending) {
      say([`${dataset}:`, ENDINGS[ending.type], ending.because].filter(Boolean).join(" "));
      const request = { method: "POST", path: `/api/v1/tasks/${id}/end`, body: { lease, ...ending } } as const;
      await servers
        .call(request, withinLease(leaseMs))
        .catch(({ message }: Error) => say(`${dataset}: its end was not stored, so it will run again. ${message}`));
    },
  };
}
