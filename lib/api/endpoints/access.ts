import type { Endpoint } from "@/lib/api/endpoint";

export const ACCESS_ENDPOINTS: Endpoint[] = [];
