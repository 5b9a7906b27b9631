export const GATE_STATES = ["open", "closed", "unknown"] as const;
export type GateState = (typeof GATE_STATES)[number];

/** What a dataset may choose to close its gate on. Otherwise each is only listed. */
export const GATE_OPTIONS = ["learned", "unpublished"] as const;
export type GateOption = (typeof GATE_OPTIONS)[number];

export const CONCERN_TYPES = ["unhealthy", "unknown", "unmonitored", "awaited", "learned", "unpublished"] as const;
export type ConcernType = (typeof CONCERN_TYPES)[number];

export const LONGEST_OVERRIDE_HOURS = 168;

/** Follows a dataset's name, in the terminal and on the page. */
export const CONCERN_WORDS: Record<ConcernType, string> = {
  unhealthy: "is unhealthy",
  unknown: "has unknown health",
  unmonitored: "is not monitored",
  awaited: "has no new result",
  learned: "differs from its history",
  unpublished: "lacks a delivery",
};
