import type { Format } from "@/lib/importers/format";

/** DQX's summary metrics and quarantine tables, and any other quarantine table. */
export const TABLE_FORMATS: Format[] = [];
