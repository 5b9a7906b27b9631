import { SluiceError } from "@/lib/model/errors";

/** The monitors read 400 days of a monthly table, and 100 of the busiest. */
export const RETENTION_DAYS = { usual: 400, least: 100 } as const;

/** How many days of runs, results and incidents are kept. Infinity keeps all. */
export function readRetentionDays(): number {
  const text = process.env.SLUICE_RETENTION_DAYS?.trim().toLowerCase();
  if (!text) return RETENTION_DAYS.usual;
  if (text === "forever") return Infinity;
  if (/^\d+$/.test(text) && Number(text) >= RETENTION_DAYS.least) return Number(text);
  throw new SluiceError(
    "invalid",
    `SLUICE_RETENTION_DAYS takes a number of days, ${RETENTION_DAYS.least} or more, or "forever". It is "${text}".`,
  );
}
