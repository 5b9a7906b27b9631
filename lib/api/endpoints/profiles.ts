import type { Endpoint } from "@/lib/api/endpoint";

export const PROFILE_ENDPOINTS: Endpoint[] = [];
