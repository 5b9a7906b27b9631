import type { ReactNode } from "react";
import { ActionList } from "@/components/quarantine/actions/action-list";
import { queueLink } from "@/components/quarantine/calls";
import { QueueNotices } from "@/components/quarantine/queue";
import { Review } from "@/components/quarantine/review/review";
import type { Grouping } from "@/components/quarantine/review/use-grouping";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { Notice } from "@/components/ui/notice";
import { isSluiceError } from "@/lib/model/errors";
import { filterOf, type PageFilter } from "@/lib/model/views/quarantine-page";
import { GroupsQuery, RowSearch } from "@/lib/model/views/quarantine-rows";
import { readQuery } from "@/lib/pages/request";
import { listActions } from "@/lib/services/quarantine/actions/read";
import { searchRows } from "@/lib/services/quarantine/list-rows";
import { readGroups } from "@/lib/services/quarantine/read-groups";
import type { QueueTabProps } from "./tabs";

const MOST_ROWS = 100;
const FEWEST_ROWS = 10;
/** A page of a wide table has fewer rows. */
const MOST_VALUES = 3000;
const GROUP_VALUES = 4;
const RECENT_ACTIONS = 3;

/** The groups ignore the reason and values chosen, so that they stay put while someone clicks through them. */
async function readGrouping(
  { actor, queue, place, query }: QueueTabProps,
  shown: PageFilter,
): Promise<Grouping | undefined> {
  if (shown.state && shown.state !== "pending") return undefined;
  const filter: PageFilter = { ...shown, state: "pending", reason: undefined, values: undefined };
  // The browser groups by a masked column itself, while it holds a reveal.
  const column = queue.columns.find(({ name, masked }) => name === query.by && !masked)?.name;
  const asked = { filter, column, limit: GROUP_VALUES };
  const groups = await readGroups(actor, GroupsQuery.parse({ ...place, ...asked }));
  if (groups.items.length === 0) return undefined;
  if (query.repaired === "false") return { asked, groups };
  const ofRepaired = { ...place, filter: { ...filter, repaired: true } };
  const { items, total } = await searchRows(actor, RowSearch.parse({ ...ofRepaired, limit: 1 }));
  if (items.length === 0) return { asked, groups };
  return {
    asked,
    groups,
    repaired: { rows: total, groups: await readGroups(actor, GroupsQuery.parse({ ...asked, ...ofRepaired })) },
  };
}

async function readReview(props: QueueTabProps): Promise<ReactNode> {
  const { actor, queue, place, query, search } = props;
  const filter = filterOf(query);
  const paging = {
    limit: Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, Math.floor(MOST_VALUES / queue.columns.length))),
    cursor: readQuery(RowSearch, { ...place, cursor: search.cursor }).cursor,
  };
  const rows = await searchRows(actor, RowSearch.parse({ ...place, filter, ...paging }));
  const grouping = await readGrouping(props, filter);
  const actions = await listActions(actor, { ...place, limit: RECENT_ACTIONS });
  return (
    <Review {...{ queue, query, filter, paging, rows, grouping }}>
      <Card
        flush
        title="Recent actions"
        actions={<MoreLink href={queueLink(place, { tab: "activity" })}>All</MoreLink>}
      >
        <ActionList brief actions={actions.items} place={place} />
      </Card>
    </Review>
  );
}

export async function ReviewTab(props: QueueTabProps): Promise<ReactNode> {
  const review = await readReview(props).catch((error: unknown) => {
    // A link may filter on a column that has since been masked.
    if (!isSluiceError(error)) throw error;
    return (
      <Notice tone="bad">
        {error.message}{" "}
        <Link href={queueLink(props.place)} className="link">
          Remove the filters
        </Link>
      </Notice>
    );
  });
  return (
    <>
      <QueueNotices queue={props.queue} query={props.query} />
      {review}
    </>
  );
}
