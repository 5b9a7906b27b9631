import type { Format } from "@/lib/importers/format";
import { dqxSummary } from "./dqx-summary";
import { quarantineTable } from "./quarantine-table";

export const TABLE_FORMATS: Format[] = [quarantineTable, dqxSummary];
