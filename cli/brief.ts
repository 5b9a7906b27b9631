// What the launcher and the build agree on.

/** The commands that open no store and end soon. Each one's code is in `cli/<name>.ts` or `cli/<name>-*.ts`. */
export const BRIEF_COMMANDS = "check contract diff gate import init profile quarantine run sql".split(" ");

export const BRIEF_SCRIPT = "brief.js";
export const CODE_CACHE = "brief.cache";
/** The build sets this variable for a few rehearsals, each of which adds what it compiled to the cache. */
export const KEEP_CODE_CACHE = "REHEARSING_FOR_CODE_CACHE";
