import * as z from "zod";

/** Most important first. */
export const TIERS = ["critical", "important", "minor"] as const;
export type Tier = (typeof TIERS)[number];

/** Many teams number their tiers, so 1, 2 and 3 name them too. */
export const TierName = z
  .union([z.string(), z.number()], "must be critical, important or minor")
  .meta({ examples: [...TIERS] })
  .transform((typed) => TIERS[Number(typed) - 1] ?? String(typed).toLowerCase())
  .pipe(z.enum(TIERS, "must be critical, important or minor (or 1, 2 or 3)"));

/** A tier that is set decides. Without one, a dataset is important when people read it or what is made from it. */
export function isImportantBy(tier: Tier | null, hasConsumer: () => boolean): boolean {
  return tier === null ? hasConsumer() : tier !== "minor";
}
