import type { ReactNode } from "react";
import { NodeIcon } from "@/components/lineage/node-parts";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { MoreLink } from "@/components/ui/more-link";
import { formatCount } from "@/lib/model/format";
import { describeReach } from "@/lib/model/impact-words";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { DatasetLinks } from "./links";

interface SurroundingsProps {
  dataset: DatasetView;
  links: DatasetLinks;
}

export function Downstream({ dataset, links }: SurroundingsProps): ReactNode {
  const { consumers, datasets, first } = dataset.downstream;
  const more = consumers + datasets - first.length;
  return (
    <Card
      title={dataset.health === "unhealthy" ? "Who is hit" : "Who depends on it"}
      hint={first.length > 0 && `${describeReach(dataset.downstream)} downstream`}
      actions={
        <MoreLink href={links.lineage()}>{more > 0 ? `All ${formatCount(consumers + datasets)}` : "Lineage"}</MoreLink>
      }
    >
      {first.length === 0 && (
        <p className="text-muted">
          Nothing is known to read it. Lineage comes from dbt manifests, OpenLineage events, Lakeflow event logs and a
          run's <code className="font-mono text-xs">inputs</code>.
        </p>
      )}
      <ul className="grid gap-1.5">
        {first.map(({ name, type, health, owner }, index) => (
          <li key={index} className="flex items-start gap-2 [&>svg]:mt-0.5">
            <NodeIcon node={{ type, health }} />
            {type === "dataset" ? (
              <DatasetName name={name} href={links.dataset(name)} />
            ) : (
              <span className="font-medium wrap-anywhere">{name}</span>
            )}
            <span className="ml-auto max-w-32 shrink-0 truncate text-xs leading-5 text-muted">
              {owner ?? "no owner"}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
