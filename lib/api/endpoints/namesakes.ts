import type { Endpoint } from "@/lib/api/endpoint";

export const NAMESAKE_ENDPOINTS: Endpoint[] = [];
