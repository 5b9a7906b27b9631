import type { Belongings } from "@/lib/services/datasets/belongings";

export const GATE_BELONGINGS: Belongings = { tables: [] };
