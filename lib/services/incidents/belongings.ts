import type { Belongings } from "@/lib/services/datasets/belongings";

export const INCIDENT_BELONGINGS: Belongings = { tables: [] };
