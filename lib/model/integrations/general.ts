import type { Integration } from "./integration";
import { curl } from "./sending";

export const OPENLINEAGE: Integration = {
  id: "openlineage",
  name: "OpenLineage",
  gives: "Runs, lineage, assertions and row counts from Airflow, Spark and others.",
  doc: "importing.md#openlineage",
  recipes: [
    {
      id: "openlineage",
      title: "The Python client, and tools built on it",
      language: "sh",
      tested: "Tested with the OpenLineage Python client.",
      lines: (url) => `export OPENLINEAGE_URL="${url}"
export OPENLINEAGE_API_KEY="$SLUICE_TOKEN"`,
    },
    {
      id: "airflow",
      title: "Airflow, with `apache-airflow-providers-openlineage`",
      language: "sh",
      tested: "Not run with Airflow. The tests give this transport to the Python client, which Airflow uses.",
      lines: (url) => `export AIRFLOW__OPENLINEAGE__TRANSPORT='{"type": "http", "url": "${url}",
  "auth": {"type": "api_key", "apiKey": "'"$SLUICE_TOKEN"'"}}'`,
    },
    {
      id: "spark",
      title: "Spark",
      language: "sh",
      tested: "Not run by the tests.",
      lines: (url) => `export OPENLINEAGE__TRANSPORT__TYPE=http OPENLINEAGE__TRANSPORT__URL="${url}"
export OPENLINEAGE__TRANSPORT__AUTH__TYPE=api_key OPENLINEAGE__TRANSPORT__AUTH__API_KEY="$SLUICE_TOKEN"
spark-submit --packages io.openlineage:openlineage-spark_2.13:1.56.0 \\
  --conf spark.extraListeners=io.openlineage.spark.agent.OpenLineageSparkListener job.py`,
    },
  ],
  notes: [
    "Events are sent as the job runs, and a failed job sends `FAIL`.",
    "For Spark, take the `_2.12` package if that is its Scala version. In cluster mode, set the variables on the driver.",
  ],
};

export const QUARANTINE_TABLES: Integration = {
  id: "quarantine",
  name: "Quarantine tables",
  gives: "Rows that your own pipeline set aside, to review and to count in its drop rate.",
  doc: "quarantine-tables.md",
  recipes: [
    {
      id: "quarantine",
      title: "After the job that writes the file",
      language: "sh",
      tested: "Tested as it stands.",
      lines: (url) => `code=0; ./load.sh || code=$?
now=$(date -u +%Y-%m-%dT%H:%M:%SZ)
${curl(url, "imports?dataset=sales.orders&reasons=failure_reasons&time=quarantined_at&at=$now", "--data-binary @quarantine.csv")}
exit $code`,
    },
  ],
  notes: [
    "The file may be CSV, JSON lines or Parquet. `dataset` is the table that the rows were kept out of, and `reasons` and `time` name columns. `at` says that there were no other rows up to now, so that a load without any counts as 0%.",
    "A table in a database needs no export. Put `quarantineFrom: { table: silver.orders_quarantine, reasons: failure_reasons, time: quarantined_at }` in its parent's contract.",
  ],
};

export const ANY_SCRIPT: Integration = {
  id: "script",
  name: "Any script",
  gives: "Whether a job ran and succeeded, and any counts and checks that you add.",
  doc: "importing.md#the-run-record",
  recipes: [
    {
      id: "script",
      title: "Around the script",
      language: "sh",
      tested: "Tested as it stands.",
      lines: (url) => `code=0; ./load.sh || code=$?
outcome=pass; [ $code = 0 ] || outcome=fail
now=$(date -u +%Y-%m-%dT%H:%M:%SZ)
${curl(url, "runs", "--data-binary @-").replace(" || true", " <<END || true")}
{"dataset": "sales.orders", "id": "$now-$$", "at": "$now",
 "checks": [{"name": "build", "kind": "build", "status": "$outcome"}]}
END
exit $code`,
    },
  ],
  notes: ['Add `"rows": {"received": 1000, "dropped": 3}` for a drop rate and the volume monitors.'],
};

export const DATABASES: Integration = {
  id: "databases",
  name: "Databases",
  gives: "PostgreSQL, Trino and Databricks tables, checked where they are.",
  doc: "connections.md",
  page: { href: "/settings/connections", label: "Add a connection" },
  recipes: [],
  notes: [
    "With a connection, Sluice monitors a whole schema or runs a contract on a table. Your pipeline sends nothing.",
  ],
};

export const KAFKA: Integration = {
  id: "kafka",
  name: "Kafka",
  gives: "A topic's JSON messages, checked within seconds of their arrival.",
  doc: "streams.md",
  page: { href: "/settings/connections", label: "Add a connection" },
  recipes: [],
  notes: ["Give a contract `source: { connection: events, topic: orders }`, and keep `sluice watch CONTRACT` running."],
};
