import * as z from "zod";
import { Duration } from "@/lib/model/contract/values";
import { LIMITS } from "@/lib/model/limits";
import { DAY, dayOf, parseTime } from "@/lib/model/time";

function timeOf(text: string, now: number): number | undefined {
  if (text.toLowerCase() === "today") return dayOf(now) * DAY;
  const ago = Duration.safeParse(text).data;
  if (ago !== undefined) return Math.max(0, Math.round(now - ago));
  return parseTime(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00Z` : text, "refuse");
}

/** The time that a result must be as new as, in milliseconds. */
export const Since = z
  .string()
  .trim()
  .transform((text, context) => {
    const now = Date.now();
    const time = timeOf(text, now);
    const shown = JSON.stringify(text.slice(0, 40));
    if (time === undefined)
      context.addIssue(`${shown} is not today, a UTC day, an age like 6h, or a time with Z or an offset`);
    else if (time > now + LIMITS.futureMs) context.addIssue(`${shown} is over an hour ahead. Check its time zone`);
    return time ?? z.NEVER;
  });
