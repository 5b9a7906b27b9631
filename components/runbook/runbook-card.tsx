import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { LinkedText } from "@/components/ui/linked-text";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { RunbookEntry } from "@/lib/model/views/runbook";
import { StepForm } from "./step-form";

interface RunbookCardProps {
  dataset: DatasetView;
  entries: RunbookEntry[];
  /** Shows only what applies to this check. */
  check: string | undefined;
  mayEdit: boolean;
  links: DatasetLinks;
}

function Source({ entry: { typed, contractStep } }: { entry: RunbookEntry }): ReactNode {
  if (!typed) return "From the contract";
  return (
    <>
      Typed by {typed.by} <Ago time={typed.at} />
      {contractStep && `, in place of the contract's: ${contractStep}`}
    </>
  );
}

export function RunbookCard({ dataset, entries, check, mayEdit, links }: RunbookCardProps): ReactNode {
  const shown = entries.filter((entry) => !check || entry.check === check || entry.check === null);
  if (shown.length === 0 && !mayEdit) return null;
  const path = withQuery(datasetApiPath(dataset.key, "/runbook"), { environment: dataset.environment });
  const names = dataset.checks.map(({ name }) => name);
  const written = new Set(entries.map((entry) => entry.check));
  const unwritten = (check ? [check, null] : [null, ...names]).filter((name) => !written.has(name));
  const hint = "What to do first. An alert quotes the failing check's step, or else the whole dataset's.";
  return (
    <Card
      flush
      title="Runbook"
      hint={hint}
      actions={mayEdit && unwritten.length > 0 && <StepForm path={path} choices={unwritten} />}
    >
      {shown.map((entry) => (
        <div key={entry.check} className="flex items-start gap-3 border-t px-4 py-2.5">
          <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere sm:grid-cols-[12rem_minmax(0,1fr)]">
            <p className="font-medium">
              {entry.check !== null && names.includes(entry.check) ? (
                <Link href={links.check(entry.check)} className="hover:underline">
                  {entry.check}
                </Link>
              ) : (
                (entry.check ?? "The whole dataset")
              )}
            </p>
            <div>
              <p className="whitespace-pre-line">
                <LinkedText text={entry.step} />
              </p>
              <p className="text-xs text-muted">
                <Source entry={entry} />
              </p>
            </div>
          </div>
          {mayEdit && <StepForm path={path} choices={[entry.check]} entry={entry} />}
        </div>
      ))}
    </Card>
  );
}
