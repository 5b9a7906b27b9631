import type { Endpoint } from "@/lib/api/endpoint";
import { ACCESS_ENDPOINTS } from "./access";

export const ENDPOINTS: Endpoint[] = [...ACCESS_ENDPOINTS];
