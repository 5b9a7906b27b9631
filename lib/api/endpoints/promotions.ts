import type { Endpoint } from "@/lib/api/endpoint";

export const PROMOTION_ENDPOINTS: Endpoint[] = [];
