import { DIFF_BELONGINGS } from "@/lib/services/diffs/belongings";
import { GATE_BELONGINGS } from "@/lib/services/gate/belongings";
import { INCIDENT_BELONGINGS } from "@/lib/services/incidents/belongings";
import { MARK_BELONGINGS } from "@/lib/services/marks/belongings";
import { MONITOR_BELONGINGS } from "@/lib/services/monitors/belongings";
import { PROFILE_BELONGINGS } from "@/lib/services/profiles/belongings";
import { PROMOTION_BELONGINGS } from "@/lib/services/promotions/belongings";
import { QUARANTINE_BELONGINGS } from "@/lib/services/quarantine/belongings";
import { RETENTION_BELONGINGS } from "@/lib/services/retention/belongings";
import { RUNBOOK_BELONGINGS } from "@/lib/services/runbooks/belongings";
import { SCHEDULE_BELONGINGS } from "@/lib/services/schedule/belongings";
import { SCHEMA_BELONGINGS } from "@/lib/services/schemas/belongings";
import { STREAM_BELONGINGS } from "@/lib/services/streams/belongings";
import type { Belongings } from "./belongings";

/** A function, since these modules and those that merge datasets import each other. */
export function allBelongings(): Belongings[] {
  return [
    QUARANTINE_BELONGINGS,
    MONITOR_BELONGINGS,
    PROFILE_BELONGINGS,
    SCHEDULE_BELONGINGS,
    INCIDENT_BELONGINGS,
    GATE_BELONGINGS,
    PROMOTION_BELONGINGS,
    RUNBOOK_BELONGINGS,
    MARK_BELONGINGS,
    STREAM_BELONGINGS,
    DIFF_BELONGINGS,
    SCHEMA_BELONGINGS,
    RETENTION_BELONGINGS,
  ];
}
