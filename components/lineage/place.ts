import { lineageLink, type Query } from "@/lib/model/links";
import { DEFAULT_DEPTH } from "@/lib/model/neighbourhood";
import type { LineagePageQuery } from "@/lib/model/views/lineage";

/** Where the lineage page is: its URL's query, and the size of a page of its list. */
export type Place = LineagePageQuery & { limit: number };

/** This page with some choices changed. */
export function linkWith(place: Place, changes: Query = {}): string {
  const { dataset = "", environment, column, direction, depth, lapsed, expand, cursor } = { ...place, ...changes };
  return lineageLink(dataset, {
    environment,
    column,
    direction: direction !== "both" && direction,
    depth: depth !== DEFAULT_DEPTH && depth,
    lapsed,
    expand,
    cursor: cursor !== 0 && cursor,
  });
}

/** This page around another node. */
export function centreLink(place: Place, dataset: string, column?: string | null): string {
  return linkWith(place, { dataset, column, direction: "both", expand: undefined, cursor: 0 });
}
