import type { Endpoint } from "@/lib/api/endpoint";

export const GATE_ENDPOINTS: Endpoint[] = [];
