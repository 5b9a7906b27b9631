// Paging for lists that are ranked in memory, where the cursor is a position.
import * as z from "zod";
import { type Page, Paging } from "./common";

export const ByPosition = {
  limit: Paging.limit,
  cursor: z.coerce
    .number("is not the `next` of a page")
    .int()
    .min(0)
    .default(0)
    .describe("The `next` of the page before."),
};

export interface Position {
  limit: number;
  cursor: number;
}

export function pageAt<Item>(all: readonly Item[], { limit, cursor }: Position): Page<Item> {
  const end = cursor + limit;
  return { items: all.slice(cursor, end), next: end < all.length ? String(end) : null };
}
