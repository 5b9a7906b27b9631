import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/status";
import { describeUrl, URL_FORMS } from "@/lib/model/connection";
import { formatList } from "@/lib/model/format";
import type { ConnectionView } from "@/lib/model/views/connections";
import { TestButton } from "./actions";
import { ConnectionDialog } from "./connection-dialog";
import { ENGINE_SPECS } from "./engines";
import { EngineIcon, TestBadge } from "./parts";
import { connectionLink } from "./paths";

function summaryOf(address: string): string {
  const { engine, host, database } = describeUrl(address);
  return [ENGINE_SPECS[engine].label, host, database].filter(Boolean).join(" · ");
}

function ConnectionRow({ connection }: { connection: ConnectionView }): ReactNode {
  const { name, engine, address, variable, fault, lastTest, uses } = connection;
  const problem = fault ?? (lastTest?.ok === false && lastTest.sentence);
  return (
    <li
      aria-label={name}
      className="grid grid-cols-[1fr_auto] items-center gap-x-4 gap-y-2 border-t px-4 py-2.5 lg:grid-cols-[3fr_2fr_13rem_auto]"
    >
      <div className="col-span-2 flex min-w-0 items-center gap-3 lg:col-span-1">
        <EngineIcon engine={engine} />
        <div className="min-w-0 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-x-2">
            <Link href={connectionLink(name)} className="link font-medium">
              {name}
            </Link>
            {variable && <Badge>Environment</Badge>}
          </p>
          <p className="text-xs text-muted">{address ? summaryOf(address) : variable}</p>
        </div>
      </div>
      <p className="text-xs text-muted wrap-anywhere max-lg:hidden">
        {uses.length > 0 ? `Used by ${formatList([...new Set(uses.map(({ by }) => by))])}` : "Not in use"}
      </p>
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <TestBadge connection={connection} />
        {lastTest && <Ago time={lastTest.at} />}
      </p>
      <div className="flex items-center gap-2">
        <TestButton name={name} />
      </div>
      {problem && <p className="col-span-full text-xs text-bad wrap-anywhere lg:pl-11">{problem}</p>}
    </li>
  );
}

export function ConnectionsView({ connections }: { connections: ConnectionView[] }): ReactNode {
  return (
    <Card
      flush
      title="Connections"
      hint="Where Sluice checks tables and topics. A contract names one in its source."
      actions={<ConnectionDialog />}
    >
      {connections.length === 0 ? (
        <EmptyState
          icon={Plug}
          title="No connections yet"
          command={`SLUICE_CONNECTION_WAREHOUSE=${URL_FORMS.postgresql}`}
        >
          Add PostgreSQL, Trino, Databricks or Kafka, to check data where it lives. You can also start the server with a
          variable for each:
        </EmptyState>
      ) : (
        <ul>
          {connections.map((connection) => (
            <ConnectionRow key={connection.name} connection={connection} />
          ))}
        </ul>
      )}
    </Card>
  );
}
