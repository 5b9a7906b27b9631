// A throwaway Trino on loopback: a coordinator that runs no tasks, and a worker.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram } from "./programs";
import { CACHE, type Daemon, freePort, install, QUICK_JVM, type Service, startDaemon } from "./service";

const PACKAGE = "trino-server=434";
/** The package brings its own Java. */
const HOME = join(CACHE, "trino-434");
const SERVER = join(HOME, "opt/trino-server");
const INSTALLED = join(HOME, "installed");
const PLUGINS = ["tpch", "memory", "postgresql", "iceberg", "delta-lake"];

type Properties = Record<string, string | number | boolean>;

export async function installTrino(): Promise<void> {
  if (existsSync(INSTALLED)) return;
  const installer = findProgram(["micromamba", "mamba", "conda"]);
  if (!installer)
    throw new Error(`The tests need Trino, from conda-forge's ${PACKAGE}. Install micromamba and put it on PATH.`);
  console.error(`Installing ${PACKAGE} from conda-forge…`);
  rmSync(HOME, { recursive: true, force: true });
  await install(installer, ["create", "--yes", "--quiet", "--prefix", HOME, "--channel", "conda-forge", PACKAGE]);
  writeFileSync(INSTALLED, "");
}

function writeProperties(file: string, properties: Properties): void {
  mkdirSync(dirname(file), { recursive: true });
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(file, lines.join(""));
}

function catalogs(folder: string, postgresUrl: string): Record<string, Properties> {
  const { host, pathname, username, password } = new URL(postgresUrl);
  return {
    tpch: { "connector.name": "tpch", "tpch.splits-per-node": 2 },
    memory: { "connector.name": "memory", "memory.max-data-per-node": "256MB" },
    postgresql: {
      "connector.name": "postgresql",
      "connection-url": `jdbc:postgresql://${host}${pathname}`,
      "connection-user": username,
      "connection-password": password,
    },
    iceberg: {
      "connector.name": "iceberg",
      "iceberg.catalog.type": "TESTING_FILE_METASTORE",
      "hive.metastore.catalog.dir": `file://${folder}/iceberg`,
    },
    delta: {
      "connector.name": "delta_lake",
      "hive.metastore": "file",
      "hive.metastore.catalog.dir": `file://${folder}/delta`,
      "delta.enable-non-concurrent-writes": true,
    },
  };
}

const JVM = [
  ...QUICK_JVM,
  "-Xms512m",
  "-Xmx1500m",
  "-XX:+ExitOnOutOfMemoryError",
  "-Djdk.attach.allowAttachSelf=true",
  // Far from UTC, so that a test fails if the server's zone reaches a result.
  "-Duser.timezone=Asia/Kathmandu",
];

/** Its `postgresql` catalog is the given database. */
export async function startTrino(postgresUrl: string): Promise<Service> {
  await installTrino();
  const folder = mkdtempSync(join(tmpdir(), "sluice-trino-"));
  mkdirSync(join(folder, "plugin"));
  for (const plugin of PLUGINS) symlinkSync(join(SERVER, "plugin", plugin), join(folder, "plugin", plugin));
  for (const [name, properties] of Object.entries(catalogs(folder, postgresUrl)))
    writeProperties(join(folder, `etc/catalog/${name}.properties`), properties);
  const [port, workerPort] = await Promise.all([freePort(), freePort()]);

  function startNode(name: string, properties: Properties): Daemon {
    const file = join(folder, `${name}.properties`);
    writeProperties(file, {
      "node.environment": "test",
      "node.id": name,
      "node.bind-ip": "127.0.0.1",
      "node.internal-address": "127.0.0.1",
      "discovery.uri": `http://127.0.0.1:${port}`,
      "http-server.log.enabled": false,
      "query.max-memory-per-node": "600MB",
      ...properties,
    });
    const args = [...JVM, `-Dconfig=${file}`, "-cp", join(SERVER, "lib/*"), "io.trino.server.TrinoServer"];
    return startDaemon(join(HOME, "bin/java"), args, join(folder, `${name}.log`), { cwd: folder });
  }

  const nodes = {
    coordinator: startNode("coordinator", {
      "http-server.http.port": port,
      "node-scheduler.include-coordinator": false,
      "query-manager.required-workers": 1,
      // Finished queries are kept in the heap, by default all those of the last 15 minutes.
      "query.min-expire-age": "30s",
    }),
    worker: startNode("worker", { coordinator: false, "http-server.http.port": workerPort }),
  };
  function stop(): void {
    process.off("exit", stop);
    for (const node of Object.values(nodes)) node.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on("exit", stop);
  for (const [name, node] of Object.entries(nodes))
    await node.until(() => readFileSync(join(folder, `${name}.log`), "utf8").includes("SERVER STARTED"));
  return { url: `trino://sluice@127.0.0.1:${port}`, stop };
}
