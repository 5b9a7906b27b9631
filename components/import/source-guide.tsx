import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Copyable } from "@/components/ui/copyable";
import { Link } from "@/components/ui/link";
import { isoTime } from "@/lib/model/time";

/** What to export from each tool, and how to send it after every run. `url` is this server's. */
export function SourceGuide({ url }: { url: string }): ReactNode {
  const record = `{"runs": [{
  "dataset": "sales.orders", "id": "load-1", "at": "${isoTime(Date.now())}",
  "rows": {"received": 1000, "dropped": 3},
  "checks": [{"name": "has_id", "action": "drop", "failed": 3}]}]}`;
  const sources = [
    {
      name: "dbt",
      gives: "Tests, builds and freshness, with owners, lineage and exposures.",
      how: "dbt build; sluice import target",
    },
    {
      name: "Databricks Lakeflow (DLT)",
      gives: "Drop counts and expectations by flow. Download this query's result as CSV, or save the REST API's pages.",
      how: "SELECT * FROM event_log('<pipeline id>')",
    },
    {
      name: "OpenLineage",
      gives: "Lineage, columns, assertions and row counts from Airflow, Spark and others.",
      how: `export OPENLINEAGE_URL=${url}\nexport OPENLINEAGE_API_KEY=$SLUICE_TOKEN`,
    },
    {
      name: "Your own code",
      gives: "A run record says what a load received, dropped and quarantined.",
      how: `curl ${url}/api/v1/runs -H "Authorization: Bearer $SLUICE_TOKEN" -d '${record}'`,
    },
  ];
  const hint = (
    <>
      From another machine, send with an{" "}
      <Link href="/settings/tokens" className="link">
        ingest token
      </Link>{" "}
      in SLUICE_TOKEN and this address in SLUICE_URL.
    </>
  );
  return (
    <Card flush title="What Sluice reads" hint={hint}>
      <ul>
        {sources.map(({ name, gives, how }) => (
          <li key={name} className="grid items-center gap-x-6 gap-y-2 border-t px-4 py-3 lg:grid-cols-[2fr_3fr]">
            <div>
              <h3 className="font-medium">{name}</h3>
              <p className="text-muted">{gives}</p>
            </div>
            <Copyable text={how} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
