import type { Endpoint } from "@/lib/api/endpoint";
import { openApiEndpoint } from "@/lib/api/openapi";
import { ACCESS_ENDPOINTS } from "./access";
import { ALERT_ENDPOINTS } from "./alerts";
import { CONNECTION_ENDPOINTS } from "./connections";
import { CONTRACT_ENDPOINTS } from "./contracts";
import { DATASET_ENDPOINTS } from "./dataset";
import { DIFF_ENDPOINTS } from "./diffs";
import { GATE_ENDPOINTS } from "./gate";
import { INCIDENT_ENDPOINTS } from "./incidents";
import { INTAKE_ENDPOINTS } from "./intake";
import { LINEAGE_ENDPOINTS } from "./lineage";
import { MARK_ENDPOINTS } from "./marks";
import { MONITOR_ENDPOINTS } from "./monitors";
import { NAMESAKE_ENDPOINTS } from "./namesakes";
import { OVERVIEW_ENDPOINTS } from "./overview";
import { PIPELINE_ENDPOINTS } from "./pipelines";
import { PROFILE_ENDPOINTS } from "./profiles";
import { PROMOTION_ENDPOINTS } from "./promotions";
import { PULL_ENDPOINTS } from "./pulls";
import { QUARANTINE_ENDPOINTS } from "./quarantine";
import { QUARANTINE_WORK_ENDPOINTS } from "./quarantine-work";
import { RUNBOOK_ENDPOINTS } from "./runbooks";
import { SCHEDULE_ENDPOINTS } from "./schedule";
import { SCHEMA_ENDPOINTS } from "./schemas";
import { SEARCH_ENDPOINTS } from "./search";
import { SSO_ENDPOINTS } from "./sso";
import { STREAM_ENDPOINTS } from "./streams";
import { SYSTEM_ENDPOINTS } from "./system";
import { WORKER_ENDPOINTS } from "./workers";

export const ENDPOINTS: Endpoint[] = [
  ...SYSTEM_ENDPOINTS,
  ...INTAKE_ENDPOINTS,
  ...OVERVIEW_ENDPOINTS,
  ...LINEAGE_ENDPOINTS,
  ...PIPELINE_ENDPOINTS,
  ...SEARCH_ENDPOINTS,
  ...DATASET_ENDPOINTS,
  ...CONTRACT_ENDPOINTS,
  ...QUARANTINE_ENDPOINTS,
  ...QUARANTINE_WORK_ENDPOINTS,
  ...MONITOR_ENDPOINTS,
  ...PROFILE_ENDPOINTS,
  ...SCHEDULE_ENDPOINTS,
  ...INCIDENT_ENDPOINTS,
  ...ALERT_ENDPOINTS,
  ...GATE_ENDPOINTS,
  ...PROMOTION_ENDPOINTS,
  ...RUNBOOK_ENDPOINTS,
  ...CONNECTION_ENDPOINTS,
  ...WORKER_ENDPOINTS,
  ...SCHEMA_ENDPOINTS,
  ...DIFF_ENDPOINTS,
  ...PULL_ENDPOINTS,
  ...STREAM_ENDPOINTS,
  ...NAMESAKE_ENDPOINTS,
  ...MARK_ENDPOINTS,
  ...ACCESS_ENDPOINTS,
  ...SSO_ENDPOINTS,
  openApiEndpoint(() => ENDPOINTS),
];
