import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { PositionPager } from "@/components/ui/position-pager";
import { groupBy } from "@/lib/model/collections";
import { counted, formatCount } from "@/lib/model/format";
import { describeReach } from "@/lib/model/impact-words";
import type { Impact, ImpactItem } from "@/lib/model/views/lineage";
import { EditConsumer } from "./edit-consumer";
import { NodeLink, NodeRow, RowGroup, webAddress } from "./node-parts";
import { centreLink, linkWith, type Place } from "./place";

const EMAIL = /^[\w.+-]+@[\w.-]+$/;

interface ImpactProps {
  impact: Impact;
  place: Place;
  canEdit: boolean;
}

function Contact({ contact }: { contact: string }): ReactNode {
  const href = EMAIL.test(contact) ? `mailto:${contact}` : webAddress(contact);
  return (
    <span className="font-normal">
      {href ? (
        <a href={href} rel="noreferrer" className="link">
          {contact}
        </a>
      ) : (
        contact
      )}
    </span>
  );
}

function ConsumersOfOwner({
  consumers,
  place,
  canEdit,
}: Omit<ImpactProps, "impact"> & { consumers: ImpactItem[] }): ReactNode {
  const owner = consumers[0]?.owner;
  const contacts = [...new Set(consumers.flatMap(({ contact }) => contact ?? []))];
  const title = (
    <>
      {owner ? (
        <>Tell {contacts.includes(owner) ? <Contact contact={owner} /> : <span className="text-ink">{owner}</span>}</>
      ) : (
        "Consumers with no owner"
      )}
      {contacts
        .filter((contact) => contact !== owner)
        .map((contact) => (
          <span key={contact}>
            {" · "}
            <Contact contact={contact} />
          </span>
        ))}
    </>
  );
  return (
    <RowGroup title={title}>
      {consumers.map((consumer) => (
        <NodeRow
          key={consumer.key}
          node={consumer}
          aside={
            <>
              {counted(consumer.hops, "hop")}
              {canEdit && <EditConsumer compact consumer={consumer} environment={place.environment} />}
            </>
          }
        >
          <NodeLink node={consumer} href={centreLink(place, consumer.key)} />
          {webAddress(consumer.url) && (
            <a
              href={webAddress(consumer.url)}
              target="_blank"
              rel="noreferrer"
              aria-label={`Open ${consumer.name}`}
              className="ml-1.5 inline-block align-[-2px] text-accent"
            >
              <ExternalLink className="size-3.5" />
            </a>
          )}
        </NodeRow>
      ))}
    </RowGroup>
  );
}

export function ImpactList({ impact: { items, totals, owners }, place, canEdit }: ImpactProps): ReactNode {
  const consumers = groupBy(
    items.filter(({ type }) => type !== "dataset"),
    ({ owner }) => owner?.toLowerCase() ?? "",
  );
  const datasets = groupBy(
    items.filter(({ type }) => type === "dataset"),
    ({ hops }) => hops,
  );
  const total = totals.consumers + totals.datasets;
  const named = owners.filter(({ owner }) => owner !== null).length;
  const hint =
    total > 0
      ? `${describeReach(totals)}, ${named > 0 ? `with ${counted(named, "owner")}` : "with no owner"}`
      : "Nothing known reads this dataset.";
  return (
    <Card title="Impact" hint={hint} flush>
      {Array.from(consumers, ([owner, own]) => (
        <ConsumersOfOwner key={owner} consumers={own} place={place} canEdit={canEdit} />
      ))}
      {Array.from(datasets, ([hops, own]) => (
        <RowGroup key={hops} title={`Datasets ${counted(hops, "hop")} away`}>
          {own.map((dataset) => (
            <NodeRow key={dataset.key} node={dataset}>
              <div className="flex flex-wrap items-baseline justify-between gap-x-2">
                <NodeLink node={dataset} href={centreLink(place, dataset.key)} />
                <span className="text-xs text-muted wrap-anywhere">{dataset.owner}</span>
              </div>
            </NodeRow>
          ))}
        </RowGroup>
      ))}
      <PositionPager {...place} total={total} linkTo={(cursor) => linkWith(place, { cursor })} />
    </Card>
  );
}

export function UnhealthyUpstream({ impact: { upstream }, place }: Omit<ImpactProps, "canEdit">): ReactNode {
  const { datasets, unhealthy, nearestUnhealthy } = upstream;
  if (datasets === 0) return null;
  if (unhealthy === 0)
    return (
      <Card title="Upstream" hint={`${counted(datasets, "dataset")}, none unhealthy`} flush>
        {null}
      </Card>
    );
  const shown = unhealthy > nearestUnhealthy.length ? `. These are the nearest ${nearestUnhealthy.length}.` : "";
  return (
    <Card
      title="Unhealthy upstream"
      hint={`${formatCount(unhealthy)} of ${counted(datasets, "dataset")}${shown}`}
      flush
    >
      <ul className="border-t py-1.5">
        {nearestUnhealthy.map((dataset) => (
          <NodeRow key={dataset.key} node={dataset} aside={counted(dataset.hops, "hop")}>
            <NodeLink node={dataset} href={centreLink(place, dataset.key)} />
            <p className="text-xs text-muted wrap-anywhere">{dataset.because}</p>
          </NodeRow>
        ))}
      </ul>
    </Card>
  );
}
