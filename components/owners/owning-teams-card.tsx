import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { StateBadge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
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
        <Table label="Owning teams">
          <thead>
            <tr>
              <th>Team</th>
              <th className="numeric">Datasets</th>
              <th>Alerts go to</th>
            </tr>
          </thead>
          <tbody>
            {teams.map((team) => (
              <tr key={team.name}>
                <td className="font-medium wrap-anywhere">{team.name}</td>
                <td className="numeric">
                  <Link href={datasetsLink({ owner: team.name })} className="link">
                    {formatCount(team.datasets)}
                  </Link>
                </td>
                <td className="wrap-anywhere">
                  <Reach {...team} />
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}
