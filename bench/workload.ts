// The made-up warehouse behind every figure: each dataset runs once a night with ten checks, and quarantines a row.
import { consumerKey } from "@/lib/model/names";
import type { Definition } from "@/lib/model/report";
import type { RunRecordInput } from "@/lib/model/run-record";
import { DAY, isoDay, isoTime } from "@/lib/model/time";

export const CHECKS = 10;
export const NIGHTS = 200;
const EDGES_PER_DATASET = 5;
const KINDS = ["validity", "uniqueness", "completeness", "consistency", "accuracy"] as const;

/** From 0 to 1, and the same for the same arguments. */
function chance(a: number, b: number): number {
  return Math.abs(Math.sin(a * 12.9898 + b * 78.233) * 43758.5453) % 1;
}

export function datasetName(index: number): string {
  return `warehouse.domain_${Math.floor(index / 25)}.table_${index}`;
}

export function pipelineName(index: number): string {
  return `pipeline_${Math.floor(index / 20)}`;
}

export function runOf(index: number, day: number, withRow: boolean): RunRecordInput {
  const received = 10_000 + Math.floor(chance(index, day) * 50_000);
  const dropped = Math.floor(received * (chance(day, index) < 0.03 ? 0.09 : 0.002));
  const failures = [dropped, 1, Math.floor(chance(index + 1, day) * 1.2)];
  const values = { id: `${day}${index}`, email: "none", amount: "12.50", created_at: isoTime(day * DAY) };
  return {
    dataset: datasetName(index),
    id: `load-${day}`,
    at: isoTime(day * DAY + index * 50),
    pipeline: pipelineName(index),
    update: isoDay(day),
    flow: `flow_${index}`,
    rows: { received, dropped, quarantined: 1 },
    checks: Array.from({ length: CHECKS }, (_, check) => ({
      name: `rule_${check}_of_${index}`,
      kind: KINDS[check % KINDS.length],
      action: check === 0 ? "drop" : check === 1 ? "quarantine" : "warn",
      passed: received - (failures[check] ?? 0),
      failed: failures[check] ?? 0,
    })),
    quarantine: withRow ? [{ reasons: [`rule_1_of_${index}`], origin: `part-${day}.csv:17`, values }] : undefined,
  };
}

/** Five edges a dataset, each from an earlier one, so the first datasets reach nearly everything. */
export function lineageOf(datasets: number, at: number): Definition {
  const consumers = Array.from({ length: datasets / 10 }, (_, index) => ({
    key: consumerKey(`dashboard ${index}`),
    name: `Dashboard ${index}`,
    type: "dashboard" as const,
    owner: `team-${index % 40}`,
  }));
  const edges = new Map<string, { from: string; to: string }>();
  for (let step = 1; edges.size < datasets * EDGES_PER_DATASET; step++) {
    const target = 1 + Math.floor(chance(step, 1) * (datasets + consumers.length - 1));
    const from = datasetName(Math.floor(chance(step, 2) * Math.min(target, datasets)));
    const to = consumers[target - datasets]?.key ?? datasetName(target);
    edges.set(`${from} ${to}`, { from, to });
  }
  return {
    scope: "warehouse",
    at,
    datasets: Array.from({ length: datasets }, (_, index) => ({
      name: datasetName(index),
      owner: `team-${Math.floor(index / 10) % 40}`,
    })),
    consumers,
    edges: [...edges.values()],
  };
}
