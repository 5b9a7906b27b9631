import type { ReactNode } from "react";
import { RangePicker } from "@/components/charts/range-picker";
import { FlagBadges } from "@/components/monitors/badges";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Badge, StateBadge } from "@/components/ui/status";
import { Tabs } from "@/components/ui/tabs";
import { formatList } from "@/lib/model/format";
import { flagsAmong } from "@/lib/model/health/episodes";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import type { RangeView } from "@/lib/model/views/range";
import type { DatasetLinks } from "./links";

interface DatasetHeaderProps {
  dataset: DatasetView;
  links: DatasetLinks;
  tab: DatasetPageQuery["tab"];
  range: RangeView;
  mayEdit: boolean;
  action: ReactNode;
}

export function DatasetHeader({ dataset, links, tab, range, mayEdit, action }: DatasetHeaderProps): ReactNode {
  const { name, type, health, owner, description, aliases, lastRunAt } = dataset;
  const isDataset = type === "dataset";
  const tabs = [
    { label: "Overview", href: links.page(), current: tab === undefined },
    isDataset && { label: "Runs", href: links.page({ tab: "runs" }), current: tab === "runs" },
    isDataset && { label: "Profile", href: links.page({ tab: "profile" }), current: tab === "profile" },
    isDataset && { label: "Contract", href: links.contract(), current: tab === "contract" },
    mayEdit && { label: "Settings", href: links.page({ tab: "settings" }), current: tab === "settings" },
  ];
  return (
    <>
      <PageHeader
        title={name}
        badges={
          <>
            {isDataset || health === "retired" ? <StateBadge state={health} /> : <Badge>{type}</Badge>}
            <FlagBadges flags={flagsAmong(dataset.faults)} />
          </>
        }
        lead={
          <>
            {description && <span className="mb-0.5 line-clamp-3 max-w-3xl wrap-anywhere">{description}</span>}
            <span className="wrap-anywhere">
              {owner ? (
                <>
                  Owned by{" "}
                  <Link href={links.owner(owner)} className="link">
                    {owner}
                  </Link>
                </>
              ) : (
                "No owner"
              )}
              {lastRunAt && (
                <>
                  {" · Last run "}
                  <Ago time={lastRunAt} />
                </>
              )}
              {aliases.length > 0 && ` · Also named ${formatList(aliases)}`}
            </span>
          </>
        }
        actions={
          isDataset && (
            <>
              {action}
              {tab === undefined && lastRunAt && <RangePicker range={range} />}
            </>
          )
        }
      />
      <Tabs label="Dataset" choices={tabs.filter((choice) => choice !== false)} />
    </>
  );
}
