import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { StateBadge } from "@/components/ui/status";
import { CHANNEL_LABELS } from "@/lib/model/alerts/routing";
import { formatCount, formatList } from "@/lib/model/format";
import { datasetsLink } from "@/lib/model/listing";
import type { OwnersView } from "@/lib/model/views/owners";

function Reach({ channels, routedTo }: OwnersView["teams"][number]): ReactNode {
  if (channels.length > 0)
    return formatList(
      channels.map((type) => CHANNEL_LABELS[type]),
      5,
    );
  if (routedTo) return <span className="text-muted">The fallback team, {routedTo}</span>;
  return <StateBadge state="warn" label="Nobody" />;
}

export function OwningTeamsCard({ teams }: { teams: OwnersView["teams"] }): ReactNode {
  return (
    <Card
      flush
      title="Owning teams"
      hint="An owner set on the page wins, then the newest contract or import, then a rule."
    >
      {teams.length === 0 ? (
        <EmptyState icon={Users} title="No dataset has an owner yet" command="owner: sales-data">
          Name one in a dataset's contract.
        </EmptyState>
      ) : (
        <DataTable
          label="Owning teams"
          rows={teams}
          keyOf={({ name }) => name}
          columns={[
            { heading: "Team", className: "font-medium wrap-anywhere", cell: ({ name }) => name },
            {
              heading: "Datasets",
              numeric: true,
              cell: ({ name, datasets }) => (
                <Link href={datasetsLink({ owner: name })} className="link">
                  {formatCount(datasets)}
                </Link>
              ),
            },
            { heading: "Alerts go to", className: "wrap-anywhere", cell: Reach },
          ]}
        />
      )}
    </Card>
  );
}
