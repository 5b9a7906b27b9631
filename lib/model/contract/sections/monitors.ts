export const MONITORS_KEYS = {};
