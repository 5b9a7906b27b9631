import type { Belongings } from "@/lib/services/datasets/belongings";

export const DIFF_BELONGINGS: Belongings = { tables: [] };
