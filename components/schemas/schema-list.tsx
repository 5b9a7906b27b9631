import { DatabaseZap } from "lucide-react";
import type { ReactNode } from "react";
import { CONNECTIONS_PAGE } from "@/components/connections/paths";
import { HealthBar } from "@/components/dataset-list/health-bar";
import { Ago } from "@/components/ui/ago";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, NameLink } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Badge } from "@/components/ui/status";
import { Segmented } from "@/components/ui/tabs";
import { counted, formatCount } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { schemaLink } from "@/lib/model/schemas/vocabulary";
import type { SchemaView } from "@/lib/model/views/schemas";
import { HEALTHS } from "@/lib/model/vocabulary";
import { FollowLook } from "./actions";
import { OfferedSchemas } from "./offered-schemas";

export const OFFER_HINT = "One click watches the freshness, volume and columns of all its tables. Sluice only reads.";

function Named({ id, name, connection, findings, paused, looking, error }: SchemaView): ReactNode {
  return (
    <>
      <NameLink href={schemaLink(id)}>{name}</NameLink> {paused && <Badge>Paused</Badge>}{" "}
      {looking && <Badge tone="accent">Looking</Badge>} {error && <Badge tone="warn">Cannot be read</Badge>}{" "}
      {findings > 0 && <Badge tone="bad">{counted(findings, "change")}</Badge>}
      <p className="text-xs text-muted">on {connection}</p>
    </>
  );
}

function Health({ health }: SchemaView): ReactNode {
  const counts = HEALTHS.filter((each) => health[each] > 0).map((each) => `${formatCount(health[each])} ${each}`);
  return (
    <>
      <HealthBar counts={health} className="mb-1 h-1.5" />
      <p className="text-xs text-muted">{counts.join(", ") || "No tables"}</p>
    </>
  );
}

const COLUMNS: Column<SchemaView>[] = [
  { heading: "Schema", className: "w-full", cell: Named },
  { heading: "Tables", numeric: true, from: "md", cell: ({ tables }) => formatCount(tables) },
  { heading: "Health", className: "min-w-36 @2xl:min-w-72", cell: Health },
  {
    heading: "Last look",
    numeric: true,
    from: "md",
    className: "text-muted",
    cell: ({ lastLook }) => <Ago time={lastLook?.at ?? null} />,
  },
];

function Offer({ connections, chosen }: { connections: string[]; chosen: string }): ReactNode {
  const choices = connections.map((name) => ({
    label: name,
    href: withQuery("/schemas", { connection: name }),
    current: name === chosen,
  }));
  return (
    <Card flush title="Monitor a schema" hint={OFFER_HINT} actions={<Segmented label="Connection" choices={choices} />}>
      <OfferedSchemas key={chosen} connection={chosen} />
    </Card>
  );
}

interface SchemaListProps {
  schemas: SchemaView[];
  /** The warehouses' names, for an admin. */
  connections: string[] | undefined;
  chosen: string | undefined;
}

export function SchemaList({ schemas, connections, chosen }: SchemaListProps): ReactNode {
  const add = (variant?: "primary"): ReactNode =>
    connections && (
      <Link href={CONNECTIONS_PAGE} className={buttonClass(variant)}>
        Add a connection
      </Link>
    );
  // Listing wakes a warehouse that may bill for it, so with schemas to show it waits to be asked.
  const offered = connections?.find((name) => name === chosen) ?? (schemas.length === 0 ? connections?.[0] : undefined);
  const another = connections?.[0] && !offered && (
    <Link href={withQuery("/schemas", { connection: connections[0] })} className={buttonClass("primary")}>
      Monitor a schema
    </Link>
  );
  return (
    <>
      <PageHeader
        title="Schemas"
        lead="The tables that Sluice looks at by itself, in PostgreSQL, Trino and Databricks."
        actions={another || (offered && add())}
      />
      {schemas.some(({ looking }) => looking) && <FollowLook />}
      {connections && offered && <Offer connections={connections} chosen={offered} />}
      {schemas.length > 0 && (
        <Card flush>
          <DataTable label="Monitored schemas" rows={schemas} keyOf={({ id }) => id} columns={COLUMNS} />
        </Card>
      )}
      {schemas.length === 0 && !offered && (
        <Card>
          <EmptyState icon={DatabaseZap} title="No schema is monitored" actions={add("primary")}>
            {connections
              ? "Connect a database and pick a schema."
              : "An admin can connect a database and pick a schema."}{" "}
            {OFFER_HINT}
          </EmptyState>
        </Card>
      )}
    </>
  );
}
