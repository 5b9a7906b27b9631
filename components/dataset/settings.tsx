import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { datasetApiPath } from "@/lib/model/links";
import type { DatasetView } from "@/lib/model/views/dataset";
import { CheckBadge } from "./checks";
import { DetailsForm } from "./details-form";
import type { DatasetLinks } from "./links";
import { AliasForm, MergeForm } from "./name-forms";
import { RetireCheck } from "./retire-check";

const CHECKS_SHOWN = 10;

function Aliases({ dataset: { name, environment, aliases } }: { dataset: DatasetView }): ReactNode {
  return (
    <Card title="Aliases" hint="Other tools' names for it. Whatever is reported under one lands here.">
      <div className="grid gap-2">
        {aliases.map((alias) => (
          <div key={alias} className="flex items-center justify-between gap-3">
            <code className="font-mono text-xs wrap-anywhere">{alias}</code>
            <ConfirmButton
              label="Remove"
              variant="quiet"
              question={`Remove the alias ${alias}?`}
              method="DELETE"
              path={datasetApiPath(name, "/aliases")}
              body={{ environment, alias }}
            >
              What was reported under it stays here. The next report under that name starts a dataset of its own.
            </ConfirmButton>
          </div>
        ))}
        <AliasForm name={name} environment={environment} />
      </div>
    </Card>
  );
}

interface SettingsProps {
  dataset: DatasetView;
  /** The first check shown. */
  start: number;
  links: DatasetLinks;
}

function CheckRetirement({ dataset, start, links }: SettingsProps): ReactNode {
  const checks = [...dataset.checks, ...dataset.retiredChecks];
  if (checks.length === 0) return null;
  return (
    <Card flush title="Checks" hint="Retire one that no longer runs. It comes back if it is reported again.">
      <ul>
        {checks.slice(start, start + CHECKS_SHOWN).map((check) => (
          <li key={check.name} className="flex min-h-11 items-center gap-3 border-t px-4 py-1.5">
            <Link href={links.check(check.name)} className="mr-auto font-medium wrap-anywhere hover:underline">
              {check.name}
            </Link>
            <CheckBadge check={check} retired={"restorable" in check} />
            <RetireCheck dataset={dataset} check={check} />
          </li>
        ))}
      </ul>
      <PositionPager
        cursor={start}
        limit={CHECKS_SHOWN}
        total={checks.length}
        linkTo={(checksFrom) => links.here({ checksFrom })}
      />
    </Card>
  );
}

function Retirement({
  dataset: { key, name, type, environment, health, restorable },
}: {
  dataset: DatasetView;
}): ReactNode {
  const retired = health === "retired";
  const verb = retired ? "Restore" : "Retire";
  const comesBack = type === "dataset" ? " It comes back if a newer run reports it." : "";
  return (
    <Card
      title={retired ? `This ${type} is retired` : `Retire this ${type}`}
      hint={`A retired ${type} is in no list, count or lineage, and keeps its history.${comesBack}`}
    >
      {retired && !restorable ? (
        <p className="text-muted">A newer manifest or pipeline definition left it out.</p>
      ) : (
        <ConfirmButton
          label={`${verb} ${type}`}
          variant={retired ? "secondary" : "danger"}
          question={`${verb} ${name}?`}
          method="PATCH"
          path={datasetApiPath(key)}
          body={{ environment, retired: !retired }}
        >
          {retired
            ? "It returns to every list and count, as if it had never been retired."
            : `It leaves every list, count and the lineage graph.${comesBack}`}
        </ConfirmButton>
      )}
    </Card>
  );
}

export function Settings(props: SettingsProps): ReactNode {
  const { dataset } = props;
  const { key, name, type, environment, owner, description, dropLimit, intervalHours } = dataset;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
      <div className="grid min-w-0 gap-4">
        <Card title="Details">
          <DetailsForm
            details={{ key, name, type, environment, owner, description, dropLimit, intervalHours, tier: dataset.tier }}
          />
        </Card>
        <CheckRetirement {...props} />
      </div>
      <div className="grid min-w-0 gap-4">
        {type === "dataset" && (
          <>
            <Aliases dataset={dataset} />
            <Card title="Merge" hint="When one table shows up twice, merge the other into this one.">
              <MergeForm name={name} environment={environment} />
            </Card>
          </>
        )}
        <Retirement dataset={dataset} />
      </div>
    </div>
  );
}
