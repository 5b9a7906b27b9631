import type { Endpoint } from "@/lib/api/endpoint";

export const SCHEDULE_ENDPOINTS: Endpoint[] = [];
