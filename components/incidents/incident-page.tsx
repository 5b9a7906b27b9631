import type { ReactNode } from "react";
import { AlertList } from "@/components/alerts/alert-list";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { FactList } from "@/components/ui/fact-list";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { formatTime } from "@/lib/model/format";
import { titleOf } from "@/lib/model/incidents/messages";
import { incidentsLink } from "@/lib/model/incidents/vocabulary";
import { NONE } from "@/lib/model/listing";
import type { IncidentChoices, IncidentView } from "@/lib/model/views/incidents";
import { AcknowledgeButton, AssigneeSelect, CommentForm } from "./actions";
import { CauseCard } from "./cause-card";
import { FollowUpCard } from "./follow-up-card";
import { ImpactCard, MembersCard } from "./impact-cards";
import { formatSeconds, IncidentBadge } from "./parts";
import { SilenceForm } from "./silence-form";
import { SilenceList } from "./silence-list";
import { Timeline } from "./timeline";

interface IncidentPageProps {
  incident: IncidentView;
  /** For links. Unset where it is the reader's own. */
  environment: string | undefined;
  /** For those who may edit. */
  choices: IncidentChoices | undefined;
  cursor: number;
}

/** Who has it and what happens next, which is what the reader of an alert asks first. */
function describeStanding({ incident, choices }: IncidentPageProps): string {
  const { state, assignee, acknowledgedBy, secondsToResolve, members } = incident;
  if (state === "resolved") return `It was resolved after ${formatSeconds(secondsToResolve)}.`;
  if (state === "acknowledged")
    return `${assignee?.name ?? acknowledgedBy} has it. It resolves by itself when ${members.length > 1 ? "all its datasets recover" : "the data recovers"}.`;
  return choices
    ? "Acknowledge it to stop any reminders."
    : "Nobody has acknowledged it. That needs the editor role, which an admin can give you.";
}

function Header(props: IncidentPageProps): ReactNode {
  const { incident, environment, choices } = props;
  const { id, state, openedAt, dataset } = incident;
  return (
    <PageHeader
      back={{ href: incidentsLink({ environment }), label: "Incidents" }}
      title={titleOf(incident)}
      badges={<IncidentBadge state={state} />}
      lead={
        <>
          Incident {id}
          {environment && ` in ${environment}`}, opened <Ago time={openedAt} />. {describeStanding(props)}
        </>
      }
      actions={
        choices &&
        state !== "resolved" && (
          <>
            {state === "open" && <AcknowledgeButton id={id} />}
            <SilenceForm dataset={dataset} environment={incident.environment} />
          </>
        )
      }
    />
  );
}

function Facts({ incident, environment, choices }: IncidentPageProps): ReactNode {
  const { id, owner, assignee, openedAt, acknowledgedBy, secondsToAcknowledge, secondsToResolve } = incident;
  return (
    <Card title="Response" className="max-lg:order-1">
      <FactList
        facts={{
          Owner: (
            <Link href={incidentsLink({ environment, owner: owner ?? NONE })} className="hover:underline">
              {owner ?? "No owner"}
            </Link>
          ),
          Assignee: choices ? (
            <AssigneeSelect id={id} assignee={assignee} assignees={choices.assignees} />
          ) : (
            (assignee?.name ?? "Nobody")
          ),
          Opened: formatTime(openedAt),
          Acknowledged: acknowledgedBy ? `After ${formatSeconds(secondsToAcknowledge)}, by ${acknowledgedBy}` : "No",
          Resolved: secondsToResolve === null ? "No" : `After ${formatSeconds(secondsToResolve)}`,
        }}
      />
    </Card>
  );
}

export function IncidentPage(props: IncidentPageProps): ReactNode {
  const { incident, choices } = props;
  const { id, state, historic, sample, needsFollowUp, followUp, silences, members, timeline } = incident;
  // That an email carries no acknowledgement is no news, and would read as a failure.
  const alerts = incident.alerts.filter(({ kind, state }) => kind !== "acknowledged" || state !== "skipped");
  return (
    <>
      <Header {...props} />
      {historic && (
        <Notice>These results were already old when they arrived, so nobody is paged unless a new one fails.</Notice>
      )}
      {state === "resolved" && silences.length > 0 && (
        <Notice tone="warn">A silence is still in force, so a new failure that it covers will page nobody.</Notice>
      )}
      {silences.length > 0 && <SilenceList silences={silences} mayEdit={choices !== undefined} />}
      {/* On a phone the columns dissolve, and who is hit follows the cause. */}
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
        <div className="grid min-w-0 gap-4 max-lg:contents">
          {(needsFollowUp || followUp) && <FollowUpCard {...props} />}
          <CauseCard {...props} />
          {members.length > 1 && <MembersCard {...props} />}
          <Card title="Timeline" className="max-lg:order-2">
            <Timeline items={timeline} />
            {choices && <CommentForm id={id} />}
          </Card>
        </div>
        <div className="grid min-w-0 gap-4 max-lg:contents">
          <ImpactCard {...props} />
          <Facts {...props} />
          <Card title="Alerts" flush className="max-lg:order-1">
            {alerts.length > 0 ? (
              <AlertList alerts={alerts} />
            ) : (
              <p className="px-4 pb-4 text-muted">
                {sample
                  ? "Sample data sends nothing. The timeline shows what would have been sent."
                  : "None so far. A message waits a few seconds for related failures, and the timeline says if one is held back."}
              </p>
            )}
          </Card>
        </div>
      </div>
    </>
  );
}
