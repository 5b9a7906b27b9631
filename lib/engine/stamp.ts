import { randomBytes } from "node:crypto";

export interface Stamp {
  id: string;
  at: number;
}

let lastAt = 0;

/** The id and time of a new run or profile. */
export function newStamp(): Stamp {
  // Two runs in one millisecond would tie, and a tie takes the worse.
  lastAt = Math.max(Date.now(), lastAt + 1);
  const id = `${new Date(lastAt).toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(3).toString("hex")}`;
  return { id, at: lastAt };
}
