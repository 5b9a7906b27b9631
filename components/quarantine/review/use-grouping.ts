import { post } from "@/components/quarantine/calls";
import { useAnswer } from "@/components/ui/use-answer";
import type { PageFilter } from "@/lib/model/views/quarantine-page";
import type { Groups } from "@/lib/model/views/quarantine-rows";
import { useDesk } from "./desk";

export interface Grouping {
  /** The page's filter, without what a group would add to it. */
  asked: { filter: PageFilter; column?: string; limit: number };
  groups: Groups;
  /** Present when some of these rows have been repaired. */
  repaired?: { rows: number | null; groups: Groups };
}

interface Wishes {
  /** The column to group by, which may be a revealed one. */
  by: string | undefined;
  exact: boolean;
  /** It changes when the rows may have. */
  asOf: number;
}

/** The page is served with quick, masked groups. These take their place when a reveal or an exact count adds to them. */
export function useGrouping(served: Grouping, { by, exact, asOf }: Wishes): Grouping {
  const { queue, columns, reveal } = useDesk();
  const { asked, repaired } = served;
  const column = columns.find(({ name, masked }) => name === by && !masked)?.name;

  function useBetter(groups: Groups | undefined, filter: PageFilter): Groups | undefined {
    const mayAdd = groups && (reveal || (exact && !groups.exact));
    const call = mayAdd ? post(queue, "groups", { ...asked, filter, column, exact, reveal }) : undefined;
    const { answer, waiting } = useAnswer<Groups>(call, { version: asOf });
    return waiting ? undefined : answer;
  }
  const all = useBetter(served.groups, asked.filter);
  const ofRepaired = useBetter(repaired?.groups, { ...asked.filter, repaired: true });
  return {
    asked,
    groups: all ?? served.groups,
    repaired: repaired && { ...repaired, groups: ofRepaired ?? repaired.groups },
  };
}
