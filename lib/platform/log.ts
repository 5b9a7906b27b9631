import pino from "pino";

/** JSON lines on stderr. Never log a request body or a row's values. */
export const log = pino({ level: process.env.SLUICE_LOG_LEVEL || "info", base: undefined }, process.stderr);
