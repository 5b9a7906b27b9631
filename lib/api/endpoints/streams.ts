import type { Endpoint } from "@/lib/api/endpoint";

export const STREAM_ENDPOINTS: Endpoint[] = [];
