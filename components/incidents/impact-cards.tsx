import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge, StateIcon } from "@/components/ui/status";
import { formatCount, formatList } from "@/lib/model/format";
import { describeReach } from "@/lib/model/impact-words";
import { incidentLink } from "@/lib/model/incidents/vocabulary";
import { datasetLink, lineageLink, withQuery } from "@/lib/model/links";
import type { IncidentView } from "@/lib/model/views/incidents";
import { describeSpread } from "./parts";

const MEMBERS_A_PAGE = 10;
const HIT_SHOWN = 6;
const OWNERS_SHOWN = 5;

interface ImpactProps {
  incident: IncidentView;
  /** For links. Unset where it is the reader's own. */
  environment: string | undefined;
}

export function MembersCard({ incident, environment, cursor }: ImpactProps & { cursor: number }): ReactNode {
  const { id, members } = incident;
  return (
    <Card title="Datasets in this incident" hint={describeSpread(incident)} flush className="max-lg:order-1">
      <ul>
        {members.slice(cursor, cursor + MEMBERS_A_PAGE).map(({ name, owner, isCause, because, recoveredAt }) => (
          <li key={name} className="flex gap-2 border-t px-4 py-2.5">
            <StateIcon state={recoveredAt ? "pass" : "fail"} className="mt-0.5" />
            <div className="min-w-0 flex-1">
              <div className="flex flex-wrap items-center gap-x-2">
                <DatasetName name={name} href={datasetLink(name, { environment })} />
                {isCause && <Badge tone="accent">Likely cause</Badge>}
                {recoveredAt && <Badge tone="good">Recovered</Badge>}
                <span className="text-xs text-muted wrap-anywhere sm:ml-auto">{owner ?? "no owner"}</span>
              </div>
              <p className="text-muted wrap-anywhere">{because}</p>
            </div>
          </li>
        ))}
      </ul>
      <PositionPager
        cursor={cursor}
        limit={MEMBERS_A_PAGE}
        total={members.length}
        linkTo={(at) => withQuery(incidentLink(id), { cursor: at })}
      />
    </Card>
  );
}

export function ImpactCard({ incident: { dataset, impact, state }, environment }: ImpactProps): ReactNode {
  const { consumers, datasets, nearest, owners } = impact;
  const reach = describeReach({ consumers: consumers.length, datasets });
  const owned =
    owners.length > 0 ? `. ${owners.length > 1 ? "Owners" : "Owner"}: ${formatList(owners, OWNERS_SHOWN)}` : "";
  const named = [...consumers, ...nearest.map((each) => ({ ...each, key: each.name, type: "dataset" }))].slice(
    0,
    HIT_SHOWN,
  );
  const unnamed = consumers.length + datasets - named.length;
  return (
    <Card
      title={state === "resolved" ? "Who was hit" : "Who is hit"}
      hint={reach ? `${reach} downstream${owned}` : "Nothing known is downstream."}
      actions={reach && <MoreLink href={lineageLink(dataset, { environment })}>Lineage</MoreLink>}
      flush
    >
      <ul>
        {named.map(({ key, name, type, owner }) => (
          <li
            key={key}
            className="flex flex-wrap items-baseline justify-between gap-x-3 border-t px-4 py-2 wrap-anywhere"
          >
            <Link href={datasetLink(key, { environment })} className="font-medium hover:underline">
              {name}
            </Link>
            <span className="text-xs text-muted">{`${type} · ${owner ?? "no owner"}`}</span>
          </li>
        ))}
        {unnamed > 0 && <li className="border-t px-4 py-2 text-muted">and {formatCount(unnamed)} more</li>}
      </ul>
    </Card>
  );
}
