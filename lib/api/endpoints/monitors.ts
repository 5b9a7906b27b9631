import type { Endpoint } from "@/lib/api/endpoint";

export const MONITOR_ENDPOINTS: Endpoint[] = [];
