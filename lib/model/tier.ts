/** Most important first. */
export const TIERS = ["critical", "important", "minor"] as const;
export type Tier = (typeof TIERS)[number];

/** A tier that is set decides. Without one, a dataset is important when people read it or what is made from it. */
export function isImportantBy(tier: Tier | null, hasConsumer: () => boolean): boolean {
  return tier === null ? hasConsumer() : tier !== "minor";
}
