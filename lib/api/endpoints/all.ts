import type { Endpoint } from "@/lib/api/endpoint";
import { openApiEndpoint } from "@/lib/api/openapi";
import { ACCESS_ENDPOINTS } from "./access";
import { CONTRACT_ENDPOINTS } from "./contracts";
import { DATASET_ENDPOINTS } from "./dataset";
import { INTAKE_ENDPOINTS } from "./intake";
import { LINEAGE_ENDPOINTS } from "./lineage";
import { OVERVIEW_ENDPOINTS } from "./overview";
import { PIPELINE_ENDPOINTS } from "./pipelines";
import { QUARANTINE_ENDPOINTS } from "./quarantine";
import { SEARCH_ENDPOINTS } from "./search";
import { SYSTEM_ENDPOINTS } from "./system";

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
  ...ACCESS_ENDPOINTS,
  openApiEndpoint(() => ENDPOINTS),
];
