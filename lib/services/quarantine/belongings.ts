import type { Belongings } from "@/lib/services/datasets/belongings";

export const QUARANTINE_BELONGINGS: Belongings = { tables: [] };
