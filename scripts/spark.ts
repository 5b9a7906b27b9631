// A throwaway stand-in for a Databricks SQL warehouse: its API on loopback, over real Spark SQL and Delta Lake.
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { jarsOf } from "./maven";
import { installPython, pythonWith } from "./python";
import { freePort, QUICK_JVM, type Service, startDaemon } from "./service";

const PACKAGES = ["pyspark==4.1.4"];
const DELTA = "io.delta:delta-spark_4.1_2.13:4.1.0";
const STAND_IN = fileURLToPath(new URL("databricks-stand-in.py", import.meta.url));

const SETTINGS = {
  "spark.master": "local[2]",
  "spark.driver.host": "127.0.0.1",
  "spark.driver.memory": "1500m",
  "spark.driver.extraJavaOptions": QUICK_JVM.join(" "),
  "spark.ui.enabled": false,
  "spark.ui.showConsoleProgress": false,
  // Unlike what a session must ask for, so that a test fails if it does not.
  "spark.sql.ansi.enabled": false,
  "spark.sql.session.timeZone": "Asia/Kathmandu",
  // The tests' tables are tiny, and compiling or spreading the work takes longer than doing it.
  "spark.sql.shuffle.partitions": 1,
  "spark.sql.adaptive.enabled": false,
  "spark.sql.codegen.wholeStage": false,
  "spark.sql.artifact.isolation.enabled": false,
  "spark.databricks.delta.snapshotPartitions": 1,
  "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
  "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
};

export async function installSpark(): Promise<void> {
  await Promise.all([installPython(PACKAGES), jarsOf(DELTA)]);
}

export async function startSpark(): Promise<Service> {
  await installSpark();
  const folder = mkdtempSync(join(tmpdir(), "sluice-spark-"));
  const settings = Object.entries({ ...SETTINGS, "spark.jars": join(await jarsOf(DELTA), "*.jar") }).map(
    ([name, value]) => `${name} ${value}\n`,
  );
  writeFileSync(join(folder, "spark-defaults.conf"), settings.join(""));
  const [port, token, log] = [await freePort(), `dapi${randomUUID()}`, join(folder, "log")];
  const env = { ...process.env, SPARK_CONF_DIR: folder, SPARK_LOCAL_DIRS: folder, SPARK_LOCAL_IP: "127.0.0.1" };
  const standIn = startDaemon(pythonWith(PACKAGES), [STAND_IN, String(port), token], log, { cwd: folder, env });
  function stop(): void {
    process.off("exit", stop);
    standIn.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on("exit", stop);
  await standIn.until(() => /^Listening$/m.test(readFileSync(log, "utf8")));
  return { url: `databricks://token:${token}@127.0.0.1:${port}/standin`, stop };
}
