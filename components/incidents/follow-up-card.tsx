import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { datasetLink } from "@/lib/model/links";
import type { IncidentChoices, IncidentView } from "@/lib/model/views/incidents";
import { FollowUpForm } from "./follow-up-form";

interface FollowUpCardProps {
  incident: IncidentView;
  environment: string | undefined;
  /** For those who may edit. */
  choices: IncidentChoices | undefined;
}

export function FollowUpCard({ incident: { id, followUp }, environment, choices }: FollowUpCardProps): ReactNode {
  return (
    <Card title="Follow-up" className={followUp ? undefined : "border-accent/50"}>
      <div className="flex flex-wrap items-start justify-between gap-3">
        {followUp ? (
          <div className="grid min-w-0 flex-1 gap-0.5 wrap-anywhere">
            {followUp.check && followUp.dataset ? (
              <p>
                <Link
                  href={datasetLink(followUp.dataset, { environment, check: followUp.check })}
                  className="link font-medium"
                >
                  {followUp.check}
                </Link>
                {` on ${followUp.dataset} would have caught it earlier.`}
              </p>
            ) : (
              <p>No check would have caught it earlier.</p>
            )}
            {followUp.reason && <p className="whitespace-pre-line text-muted">{followUp.reason}</p>}
            <p className="text-xs text-muted">
              {followUp.by}, <Ago time={followUp.at} />
            </p>
          </div>
        ) : (
          <p className="min-w-56 flex-1">
            Link the check that would have caught this earlier, or say why there is none. Until then it stays on the
            to-do list.
          </p>
        )}
        {choices && <FollowUpForm id={id} checks={choices.checks} isDone={followUp !== null} />}
      </div>
    </Card>
  );
}
