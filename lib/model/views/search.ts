import * as z from "zod";
import { HEALTHS } from "@/lib/model/vocabulary";
import { InEnvironment } from "./common";

/** In the order that breaks a tie. */
export const SEARCH_KINDS = ["dataset", "consumer", "pipeline", "owner", "schema", "check"] as const;
export type SearchKind = (typeof SEARCH_KINDS)[number];

export const SearchQuery = InEnvironment.extend({
  q: z.string().max(200).default("").describe("Words that must all occur, in any order and case."),
  limit: z.coerce.number().int().min(1).max(100).default(20),
});
export type SearchQuery = z.output<typeof SearchQuery>;

export const SearchHit = z.object({
  kind: z.enum(SEARCH_KINDS),
  name: z.string(),
  /** A check's dataset, the alias that matched, or the type of a consumer. */
  detail: z.string().nullable(),
  /** Only a dataset has one. */
  health: z.enum(HEALTHS).nullable(),
  /** Its page. */
  link: z.string(),
});
export type SearchHit = z.output<typeof SearchHit>;
