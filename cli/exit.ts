export const EXIT = { ok: 0, badData: 1, couldNotTell: 2 } as const;

export const OUTCOME_COLOURS = { ok: "green", badData: "red", couldNotTell: "magenta" } as const;
