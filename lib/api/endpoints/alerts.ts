import type { Endpoint } from "@/lib/api/endpoint";

export const ALERT_ENDPOINTS: Endpoint[] = [];
