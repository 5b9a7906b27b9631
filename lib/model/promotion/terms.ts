export const STRONGER_ACTIONS = ["quarantine", "drop", "fail"] as const;
export type StrongerAction = (typeof STRONGER_ACTIONS)[number];

/** `approved` waits for a run that has the new action, which makes it `applied`. `lapsed`: the rule changed otherwise. */
export const PROMOTION_STATES = ["proposed", "approved", "applied", "rejected", "withdrawn", "lapsed"] as const;
export type PromotionState = (typeof PROMOTION_STATES)[number];

export function isOpen(state: string): boolean {
  return state === "proposed" || state === "approved";
}
