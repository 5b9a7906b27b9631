import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { MetricsQuery } from "@/lib/model/views/metrics";
import { METRICS_TYPE, readMetrics } from "@/lib/services/metrics/read";

export const METRICS_ENDPOINT: Endpoint = endpoint({
  method: "GET",
  path: "/api/v1/metrics",
  summary: "Health, drop rates, backlog and Sluice's own queues, for Prometheus",
  input: MetricsQuery,
  output: METRICS_TYPE,
  run: async (actor, query) =>
    new Response(await readMetrics(actor, query), { headers: { "content-type": METRICS_TYPE } }),
});
