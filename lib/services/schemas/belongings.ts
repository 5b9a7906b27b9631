import type { Belongings } from "@/lib/services/datasets/belongings";

export const SCHEMA_BELONGINGS: Belongings = { tables: [] };
