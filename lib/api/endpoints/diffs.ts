import type { Endpoint } from "@/lib/api/endpoint";

export const DIFF_ENDPOINTS: Endpoint[] = [];
