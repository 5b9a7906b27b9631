import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Copyable } from "@/components/ui/copyable";
import { DataTable } from "@/components/ui/data-table";
import { NameLink } from "@/components/ui/link";
import type { ConnectionView } from "@/lib/model/views/connections";

const USES_SHOWN = 100;

export function UsesCard({ connection: { name, engine, uses } }: { connection: ConnectionView }): ReactNode {
  if (uses.length === 0) {
    const place = engine === "kafka" ? "topic: orders" : "table: silver.orders";
    return (
      <Card title="Used by" hint="Nothing yet. To check data on it, give a contract this source.">
        <Copyable text={`source: { connection: ${name}, ${place} }`} />
      </Card>
    );
  }
  return (
    <Card flush title="Used by" hint={uses.length > USES_SHOWN && `The first ${USES_SHOWN} of ${uses.length}.`}>
      <DataTable
        label="Uses"
        rows={uses.slice(0, USES_SHOWN)}
        keyOf={({ by, what }) => `${by} ${what}`}
        columns={[
          { heading: "Name", cell: ({ by, href }) => <NameLink href={href}>{by}</NameLink> },
          { heading: "For", className: "text-muted wrap-anywhere first-letter:uppercase", cell: ({ what }) => what },
        ]}
      />
    </Card>
  );
}
