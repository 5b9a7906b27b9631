import { randomBytes } from "node:crypto";

export interface Stamp {
  id: string;
  at: number;
}

const CLOCK_STEP_MS = 1000;

let lastAt = 0;

/** The id and time of a new run or profile. */
export function newStamp(): Stamp {
  // Two runs in one millisecond would tie, and a tie takes the worse.
  // A clock that has been put right is followed at once: the server refuses times from the future.
  const now = Date.now();
  lastAt = now > lastAt || lastAt - now > CLOCK_STEP_MS ? now : lastAt + 1;
  const id = `${new Date(lastAt).toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(3).toString("hex")}`;
  return { id, at: lastAt };
}
