import { DAY, dayOf, isoDay, isoTime } from "@/lib/model/time";

/** Midnight UTC, which is never in the future. */
export const daysAgo = (days) => isoTime((dayOf(Date.now()) - days) * DAY);
export const dayAgo = (days) => isoDay(dayOf(Date.now()) - days);

export const pathOf = (name, rest = "") => `datasets/${encodeURIComponent(name)}${rest}`;

/** Follows `next` to the end, and gives the pages' items. */
export async function pagesOf(read) {
  const pages = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await read(cursor);
    pages.push(page.items);
    cursor = page.next;
  }
  return pages;
}
