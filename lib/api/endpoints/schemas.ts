import type { Endpoint } from "@/lib/api/endpoint";

export const SCHEMA_ENDPOINTS: Endpoint[] = [];
