import type { Endpoint } from "@/lib/api/endpoint";

export const INCIDENT_ENDPOINTS: Endpoint[] = [];
