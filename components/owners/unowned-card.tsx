import { UserCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { MoreLink } from "@/components/ui/more-link";
import { StateIcon } from "@/components/ui/status";
import { counted, formatCount } from "@/lib/model/format";
import { datasetsLink, NONE } from "@/lib/model/listing";
import type { OwnersView } from "@/lib/model/views/owners";
import { AssignDialog } from "./dialogs";

interface UnownedCardProps {
  unowned: OwnersView["unowned"];
  teams: string[];
  environment: string;
  canAssign: boolean;
}

export function UnownedCard({ unowned, canAssign, ...assigning }: UnownedCardProps): ReactNode {
  const { count, routedTo, datasets } = unowned;
  const fate = routedTo
    ? `Their alerts go to the fallback team, ${routedTo}.`
    : "Their alerts reach nobody, since there is no fallback team.";
  return (
    <Card
      flush
      title="Datasets without an owner"
      hint={count > 0 && `${counted(count, "dataset")}. ${fate}`}
      actions={
        count > datasets.length && (
          <MoreLink href={datasetsLink({ owner: NONE })}>{`All ${formatCount(count)}`}</MoreLink>
        )
      }
    >
      {count === 0 && <EmptyState icon={UserCheck} title="No dataset lacks an owner" />}
      <ul>
        {datasets.map(({ name, health }) => (
          <li key={name} className="flex min-h-10 items-center gap-2 border-t py-1 pr-2 pl-4">
            <StateIcon state={health} />
            <span className="min-w-0 flex-1">
              <DatasetName name={name} />
            </span>
            {canAssign && <AssignDialog name={name} {...assigning} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}
