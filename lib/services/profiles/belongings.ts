import type { Belongings } from "@/lib/services/datasets/belongings";

export const PROFILE_BELONGINGS: Belongings = { tables: [] };
