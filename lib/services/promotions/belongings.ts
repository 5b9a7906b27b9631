import type { Belongings } from "@/lib/services/datasets/belongings";

export const PROMOTION_BELONGINGS: Belongings = { tables: [] };
