import type { Endpoint } from "@/lib/api/endpoint";

export const WORKER_ENDPOINTS: Endpoint[] = [];
