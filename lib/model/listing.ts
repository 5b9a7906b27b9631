// The choices of the dataset list and the drop rate ranking, apart from their schemas so that the browser can have them.
import { type Query, withQuery } from "./links";

/** Stands for no owner or no schema in a filter. */
export const NONE = "(none)";
export const PAGE_ROWS = 25;
export const RECENT_RUNS = 14;
export const MOST_COMPARED = 6;

export type Order = "asc" | "desc";

/** Each sort, with the order that it takes first. */
export const DATASET_SORTS = {
  health: "asc",
  name: "asc",
  owner: "asc",
  impact: "desc",
  dropRate: "desc",
  lastRun: "desc",
  pending: "desc",
} as const satisfies Record<string, Order>;
export type DatasetSort = keyof typeof DATASET_SORTS;

export const GROUPINGS = ["schema", "owner", "kind"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const RANKINGS = ["dataset", "expectation", "owner"] as const;

export function datasetsLink(query?: Query): string {
  return withQuery("/datasets", query);
}

export function dropRatesLink(query?: Query): string {
  return withQuery("/drop-rates", query);
}

/** Several names as one query value. A name may hold a comma, which is written %2C. */
export function joinNames(names: string[]): string {
  return names.map((name) => name.replace(/[%,]/g, encodeURIComponent)).join(",");
}

export function splitNames(text = ""): string[] {
  const names = text.split(",").map((name) => name.trim().replace(/%2[5C]/gi, decodeURIComponent));
  return [...new Set(names)].filter(Boolean);
}
