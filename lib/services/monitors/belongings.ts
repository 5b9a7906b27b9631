import type { Belongings } from "@/lib/services/datasets/belongings";

export const MONITOR_BELONGINGS: Belongings = { tables: [] };
