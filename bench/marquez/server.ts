import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { jarsOf } from "@/scripts/maven";
import { freePort, startDaemon } from "@/scripts/service";
import { type Client, connect } from "../client";
import { peakMibOf } from "../server";

export const MARQUEZ_VERSION = "0.50.0";

export interface Marquez extends Client {
  peakMib(): number;
}

/** At its quickest: without request logs, GraphQL or the copy of each event for search. */
function settingsOf(database: URL, port: number): object {
  const loopback = { type: "http", bindHost: "127.0.0.1" };
  return {
    server: {
      applicationConnectors: [{ ...loopback, port }],
      adminConnectors: [{ ...loopback, port: 0 }],
      requestLog: { appenders: [] },
    },
    db: {
      driverClass: "org.postgresql.Driver",
      url: `jdbc:postgresql://${database.host}${database.pathname}?sslmode=disable`,
      user: database.username,
      password: database.password,
    },
    migrateOnStartup: true,
    graphql: { enabled: false },
    search: { enabled: false },
    logging: { level: "ERROR" },
  };
}

export async function startMarquez(databaseUrl: string, folder: string): Promise<Marquez> {
  const jars = await jarsOf(`io.github.marquezproject:marquez-api:${MARQUEZ_VERSION}`, { isSelfContained: true });
  const port = await freePort();
  const settings = join(folder, "marquez.yml");
  writeFileSync(settings, JSON.stringify(settingsOf(new URL(databaseUrl), port)));
  const java = ["-cp", join(jars, "*"), "marquez.MarquezApp", "server", settings];
  const daemon = startDaemon("java", java, join(folder, "marquez.log"));
  const client = connect(`http://127.0.0.1:${port}`);
  await daemon.until(() => client.send("GET", "/api/v1/namespaces").then(Boolean, () => false));
  return {
    ...client,
    peakMib: () => peakMibOf(daemon.pid),
    close() {
      client.close();
      daemon.stop();
    },
  };
}
