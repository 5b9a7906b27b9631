import type { Endpoint } from "@/lib/api/endpoint";

export const PULL_ENDPOINTS: Endpoint[] = [];
