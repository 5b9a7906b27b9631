import type { Endpoint } from "@/lib/api/endpoint";
import { openApiEndpoint } from "@/lib/api/openapi";
import { ACCESS_ENDPOINTS } from "./access";
import { INTAKE_ENDPOINTS } from "./intake";
import { SEARCH_ENDPOINTS } from "./search";
import { SYSTEM_ENDPOINTS } from "./system";

export const ENDPOINTS: Endpoint[] = [
  ...SYSTEM_ENDPOINTS,
  ...INTAKE_ENDPOINTS,
  ...SEARCH_ENDPOINTS,
  ...ACCESS_ENDPOINTS,
  openApiEndpoint(() => ENDPOINTS),
];
