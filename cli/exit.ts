export const EXIT = { ok: 0, badData: 1, couldNotTell: 2 } as const;
