import { mkdirSync, realpathSync } from "node:fs";
import { randomFrom } from "../../support/profiles";
import { removeFolder, startServer, temporaryFolder } from "../../support/server";
import { Clients } from "./clients";
import { Lineage } from "./lineage";
import { Loads } from "./loads";
import { Paging } from "./paging";

/** A built server under ingest, repairs and releases, and under alerting if `withAlerts`. `options` start the server. */
export async function startWorkload({ onTestFinished }, { seed = 1, withAlerts = false, ...options }) {
  const folder = realpathSync(temporaryFolder());
  const serve = () =>
    startServer({ dataDir: `${folder}/data`, args: ["--allow-folder", `${folder}/feeds`], ...options });
  const clients = new Clients();
  const loads = new Loads(clients, randomFrom(seed));
  const lineage = new Lineage(clients, randomFrom(seed));
  const paging = withAlerts ? new Paging(clients) : undefined;
  const workload = {
    clients,
    loads,
    lineage,
    paging,
    server: undefined,
    async startAgain() {
      workload.server = await serve();
    },
    /** Lets the clients finish, and checks everything that was ever acknowledged. */
    async verify() {
      const { api } = workload.server;
      await clients.finish(api);
      await loads.verifyLedgers(api);
      await loads.verifyTargets();
      await lineage.verify(api);
      await paging?.verify(api);
    },
  };
  onTestFinished(async () => {
    clients.isEnding = true;
    await workload.server?.stop("SIGKILL");
    paging?.receiver?.stop();
    removeFolder(folder);
  });
  mkdirSync(`${folder}/feeds`);
  await workload.startAgain();
  await loads.setUp(workload.server.api, `${folder}/feeds`);
  await paging?.setUp(workload.server.api);
  clients.resume(workload.server.api);
  loads.start();
  lineage.start();
  paging?.start();
  return workload;
}
