import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor } from "@/lib/model/actor";
import type { MetricsQuery } from "@/lib/model/views/metrics";
import { authoriseIn } from "@/lib/services/authorise";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { listEnvironments } from "@/lib/services/system/environments";
import { datasetMetrics, ownerMetrics } from "./datasets";
import type { Family } from "./family";
import { incidentMetric } from "./incidents";
import { queueMetrics } from "./queues";

export const METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";
/** After this many, other requests get a turn. */
const MANY_SERIES = 1000;

async function expose(families: Family[]): Promise<string> {
  const { Counter, Gauge, Registry } = await import("prom-client");
  const registry = new Registry();
  const texts: string[] = [];
  for (const { name: suffix, help, series } of families) {
    const name = `sluice_${suffix}`;
    const options = { name, help, registers: [registry] };
    const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
    const description = await metric.get();
    const values = series.flatMap(({ labels, value }) => (value === null ? [] : { labels, value }));
    // Setting the series one by one would index each by its labels, which is most of the work.
    metric.get = async () => ({ ...description, values });
    texts.push(await registry.getSingleMetricAsString(name));
    if (series.length > MANY_SERIES) await nextTurn();
  }
  return `${texts.join("\n\n")}\n`;
}

/** In Prometheus's text format, for every environment that the caller may see unless one is named. */
export async function readMetrics(actor: Actor, query: MetricsQuery): Promise<string> {
  const named = authoriseIn(actor, "viewer", query.environment);
  const environments = query.environment ? [named] : (await listEnvironments(actor)).items.map(({ name }) => name);
  const catalogs = await Promise.all(environments.map(readCatalog));
  const now = Date.now();
  return expose([
    ...(await ownerMetrics(catalogs, now)),
    await incidentMetric(environments),
    ...(query.datasets ? datasetMetrics(catalogs) : []),
    // The queues serve every environment.
    ...(actor.confined ? [] : await queueMetrics(now)),
  ]);
}
