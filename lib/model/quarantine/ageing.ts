import { DAY } from "@/lib/model/time";

/** A row that has been pending for this long is ageing. */
export const AGEING_MS = 7 * DAY;

/** How long a closed row keeps its values, unless its contract says otherwise. */
export const DEFAULT_RETENTION_MS = 30 * DAY;
