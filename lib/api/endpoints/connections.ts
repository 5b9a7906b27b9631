import type { Endpoint } from "@/lib/api/endpoint";

export const CONNECTION_ENDPOINTS: Endpoint[] = [];
