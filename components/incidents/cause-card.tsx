import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { RunbookStep } from "@/components/dataset/runbook-step";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { Notice } from "@/components/ui/notice";
import { datasetLink } from "@/lib/model/links";
import type { IncidentView } from "@/lib/model/views/incidents";

export function CauseCard({
  incident,
  environment,
}: {
  incident: IncidentView;
  environment: string | undefined;
}): ReactNode {
  const { dataset, because, firstStep, evidence, members, state } = incident;
  const isCatchingUp = state !== "resolved" && members[0]?.recoveredAt;
  return (
    <Card
      title="Likely cause"
      actions={<MoreLink href={datasetLink(dataset, { environment })}>Open the dataset</MoreLink>}
    >
      <div className="grid gap-3">
        {isCatchingUp && (
          <Notice tone="good">
            It has recovered. The incident stays open until the datasets that it affected are built again.
          </Notice>
        )}
        <p className="text-base wrap-anywhere">{because}</p>
        {firstStep && <RunbookStep step={firstStep.step} className="rounded-md bg-accent-soft px-3 py-2" />}
        {evidence.length > 0 && (
          <ul aria-label="Evidence" className="grid list-disc gap-1 pl-4 wrap-anywhere marker:text-faint">
            {evidence.map(({ text, path }) => (
              <li key={text}>
                {path ? (
                  <Link href={path} className="hover:underline">
                    {text}
                    <span className="whitespace-nowrap">
                      &nbsp;
                      <ArrowRight className="inline size-3.5 align-[-0.15em] text-accent" />
                    </span>
                  </Link>
                ) : (
                  text
                )}
              </li>
            ))}
          </ul>
        )}
      </div>
    </Card>
  );
}
