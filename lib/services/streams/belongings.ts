import type { Belongings } from "@/lib/services/datasets/belongings";

export const STREAM_BELONGINGS: Belongings = { tables: [] };
