import * as z from "zod";
import { type Endpoint, endpoint, publicEndpoint } from "@/lib/api/endpoint";
import { Done, pageOf } from "@/lib/model/views/common";
import { listEnvironments } from "@/lib/services/system/environments";
import { checkLiveness } from "@/lib/services/system/liveness";

export const SYSTEM_ENDPOINTS: Endpoint[] = [
  publicEndpoint({
    method: "GET",
    path: "/api/health",
    summary: "200 while the store and the background jobs are alive",
    input: z.object({}),
    output: Done,
    run: checkLiveness,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/environments",
    summary: "List environments",
    input: z.object({}),
    output: pageOf(z.object({ name: z.string() })),
    run: listEnvironments,
  }),
];
