import type { DatasetLinks } from "@/components/dataset/links";
import type { Query } from "@/lib/model/links";
import type { ProfilePageQuery } from "@/lib/model/views/profiles";

export interface ProfileLinks {
  /** The tab as it is, with these changes. */
  here(changes: Query): string;
  column(name: string, segment?: number | null): string;
  /** Segments are numbered within one profile, so the choice of one does not carry over. */
  profile(id: number | undefined): string;
}

export const DETAIL_ID = "column";

export function profileLinksOf(links: DatasetLinks, query: ProfilePageQuery): ProfileLinks {
  const here = (changes: Query): string => links.page({ tab: "profile", ...query, ...changes });
  return {
    here,
    column: (column, segment = query.segment) => `${here({ column, segment })}#${DETAIL_ID}`,
    profile: (profile) => links.page({ tab: "profile", profile, column: query.column }),
  };
}
