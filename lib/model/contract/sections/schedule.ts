export const SCHEDULE_KEYS = {};
