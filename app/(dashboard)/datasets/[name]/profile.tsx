import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { Changes } from "@/components/profile/changes";
import { ColumnDetail } from "@/components/profile/column-detail";
import { ColumnTable } from "@/components/profile/column-table";
import { profileLinksOf } from "@/components/profile/links";
import { HistoryList, SegmentList } from "@/components/profile/lists";
import { SuggestedRules } from "@/components/profile/suggestions";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { may } from "@/lib/model/actor";
import { ProfilePageQuery } from "@/lib/model/views/profiles";
import { orNotFound, readQuery } from "@/lib/pages/request";
import { listColumnHistory, listProfiles } from "@/lib/services/profiles/list";
import { readProfile } from "@/lib/services/profiles/read";
import { readSuggestions } from "@/lib/services/profiles/suggest";
import type { TabProps } from "./tab-props";

function NoProfile(): ReactNode {
  return (
    <Card>
      <EmptyState icon={ChartColumn} title="No profile yet" command="sluice check contract.yml --profile">
        A profile describes each column, and the next one shows what drifted. Run this with the dataset's contract, or
        add <code className="font-mono text-xs">profile: true</code> to it to get one with every check.
      </EmptyState>
    </Card>
  );
}

export async function ProfileTab({ actor, dataset, searchParams, links: datasetLinks }: TabProps): Promise<ReactNode> {
  const { name, environment, owner } = dataset;
  const { items: history } = await listProfiles(actor, { name, environment });
  if (history.length === 0) return <NoProfile />;
  const query = readQuery(ProfilePageQuery, searchParams);
  const asked = { ...query, name, environment };
  const view = await orNotFound(readProfile(actor, asked));
  const suggestions = await readSuggestions(actor, { ...asked, profile: view.id });
  const column = view.columns.find((each) =>
    query.column ? each.name === query.column : each.verdict?.status === "drifted",
  );
  const points = column && (await listColumnHistory(actor, { ...asked, column: column.name }));
  const links = profileLinksOf(datasetLinks, query);
  return (
    <>
      <Changes {...{ view, history, environment, links }} mayEdit={may(actor, "editor")} />
      {column && points && <ColumnDetail {...{ view, column, links }} history={points.items} />}
      <ColumnTable {...{ view, owner, query, links }} open={column?.name} />
      <div className="grid items-start gap-4 lg:auto-cols-fr lg:grid-flow-col">
        <SegmentList view={view} links={links} />
        <HistoryList view={view} history={history} links={links} />
      </div>
      <SuggestedRules suggestions={suggestions} />
    </>
  );
}
