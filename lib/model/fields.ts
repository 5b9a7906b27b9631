import * as z from "zod";
import { LIMITS } from "./limits";
import { normaliseName } from "./names";
import { TIERS } from "./tier";
import { parseTime } from "./time";

// PostgreSQL stores neither NUL nor half a surrogate pair, so both are refused on every store.
const STORABLE = /^[^\0\p{Cs}]*$/u;
const UNSTORABLE = "holds a NUL or a broken Unicode character";

export function storable(text: string): string {
  return text.replace(/[\0\p{Cs}]/gu, "\uFFFD");
}

export const Label = z.string().trim().min(1, "is empty").max(LIMITS.nameLength).regex(STORABLE, UNSTORABLE);
export const Text = z.string().max(LIMITS.textLength).regex(STORABLE, UNSTORABLE);
/** For a whole file, whose size has a limit of its own. */
export const LongText = z.string().regex(STORABLE, UNSTORABLE);
export const DatasetName = Label.overwrite(normaliseName).min(1, "is empty");

export const Environment = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_.-]{0,62}$/, "takes up to 63 letters, digits, dots, dashes and underscores");

const WHOLE = "must be a whole number from 0 to 999,999,999,999,999";
const WholeNumber = z.int(WHOLE).min(0, WHOLE).max(999_999_999_999_999, WHOLE);

/** Exports often write counts as text. */
export const Count = z.union(
  [
    WholeNumber,
    z
      .string()
      .regex(/^\s*\d{1,15}(\.0+)?\s*$/, WHOLE)
      .transform(Number),
  ],
  WHOLE,
);

/** An event's time, as milliseconds. `zoneless` says whether the format defines a time with no offset as UTC. */
export function eventTime(zoneless: "utc" | "refuse"): z.ZodType<number, string> {
  return z.string().transform((text, context) => {
    const time = parseTime(text, zoneless);
    const shown = JSON.stringify(text.slice(0, 40));
    if (time === undefined || time < 0) {
      context.addIssue(
        `${shown} is not a time like 2027-01-02T02:04:11Z${zoneless === "refuse" ? ", with Z or an offset" : ""}`,
      );
    } else if (time > Date.now() + LIMITS.futureMs) {
      context.addIssue(`${shown} is over an hour ahead of the server's clock. Check the sender's clock and time zone`);
    }
    return time ?? z.NEVER;
  });
}

/** Many teams number their tiers, so 1, 2 and 3 name them too. */
export const TierName = z
  .union([z.string(), z.number()], "must be critical, important or minor")
  .meta({ examples: [...TIERS] })
  .transform((typed) => TIERS[Number(typed) - 1] ?? String(typed).toLowerCase())
  .pipe(z.enum(TIERS, "must be critical, important or minor (or 1, 2 or 3)"));
