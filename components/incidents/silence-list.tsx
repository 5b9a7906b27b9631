import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Badge } from "@/components/ui/status";
import { formatTime } from "@/lib/model/format";
import { describeSilence } from "@/lib/model/incidents/silences";
import type { SilenceView } from "@/lib/model/views/incidents";

function Item({ silence, mayEdit }: { silence: SilenceView; mayEdit: boolean }): ReactNode {
  const { id, active, until, reason, createdBy, createdAt } = silence;
  return (
    <li className="flex items-start justify-between gap-4 px-4 py-2.5">
      <div className="grid min-w-0 gap-0.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          {describeSilence(silence)}
          <Badge tone={active ? "warn" : "neutral"}>
            <BellOff />
            {`${active ? "Silenced until" : "Ended"} ${formatTime(until)}`}
          </Badge>
        </p>
        <p>{reason}</p>
        <p className="text-xs text-muted">
          {createdBy}, <Ago time={createdAt} />
        </p>
      </div>
      {active && mayEdit && (
        <ConfirmButton label="End" question="End this silence?" method="DELETE" path={`/api/v1/silences/${id}`}>
          Whatever it held back and still fails is sent now.
        </ConfirmButton>
      )}
    </li>
  );
}

export function SilenceList({ silences, mayEdit }: { silences: SilenceView[]; mayEdit: boolean }): ReactNode {
  return (
    <Card flush>
      {silences.length === 0 ? (
        <EmptyState icon={BellOff} title="Nothing is silenced">
          A silence holds back the alerts of a dataset, a schema or a team during planned work. It ends by itself.
        </EmptyState>
      ) : (
        <ul aria-label="Silences" className="divide-y">
          {silences.map((silence) => (
            <Item key={silence.id} silence={silence} mayEdit={mayEdit} />
          ))}
        </ul>
      )}
    </Card>
  );
}
