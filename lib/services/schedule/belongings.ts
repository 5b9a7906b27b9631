import type { Belongings } from "@/lib/services/datasets/belongings";

export const SCHEDULE_BELONGINGS: Belongings = { tables: [] };
