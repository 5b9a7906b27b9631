export const PROFILE_KEYS = {};
