import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { ApprovedContract } from "@/lib/model/views/promotions";
import { ApplyDiff, ContractDiff } from "./contract-diff";

interface ApprovedVersionProps {
  dataset: DatasetView;
  approved: ApprovedContract;
  links: DatasetLinks;
}

export function ApprovedVersion({ dataset, approved, links }: ApprovedVersionProps): ReactNode {
  const { version, baseVersion, diff, promotions } = approved;
  return (
    <Card
      title="An approved version has not run yet"
      hint={
        <>
          Checks still run <span className="font-mono">{baseVersion}</span>.{" "}
          {diff && (
            <>
              Commit this change to make it <span className="font-mono">{version}</span>.
            </>
          )}
        </>
      }
      className="border-warn/40"
    >
      <div className="grid grid-cols-1 gap-3">
        <ul className="wrap-anywhere">
          {promotions.map(({ id, check, action, decided }) => (
            <li key={id}>
              <Link href={links.check(check)} className="link">
                {check}
              </Link>{" "}
              from warn to {action}
              <span className="text-muted">
                , approved by {decided?.by} <Ago time={decided?.at ?? null} />
              </span>
            </li>
          ))}
        </ul>
        <ContractDiff edit={approved} />
        {diff && <ApplyDiff dataset={dataset} />}
      </div>
    </Card>
  );
}
