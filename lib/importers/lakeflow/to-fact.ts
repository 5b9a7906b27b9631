import { remembering } from "@/lib/importers/collections";
import { datasetNamed, errorClassOf, LooseLabel } from "@/lib/importers/foreign-text";
import type { Action, UpdateState } from "@/lib/model/vocabulary";
import type { LogEvent } from "./event-schema";
import type { Failure, LakeflowFact } from "./facts";

const PLACEHOLDER_FLOW = "pipelines.flowTimeMetrics.missingFlowName";
const END_STATES = new Map<string, UpdateState>([
  ["COMPLETED", "completed"],
  ["FAILED", "failed"],
  ["CANCELED", "canceled"],
]);
const ACTION_HINTS: [RegExp, Action][] = [
  [/drop/i, "drop"],
  [/fail/i, "fail"],
  [/allow|warn/i, "warn"],
];

// The offending row follows in the same text, so each name ends at the first quote that ends a sentence.
const VIOLATION =
  /Flow '([^'\n]{1,1000})' failed to meet the expectation\.(?:\s*Violated expectations: '(.{0,4000}?)'(?:\.?\s*$|\.\s|\s*(?=Input data|Output record)))?/;

function complete(name: string, catalog: string | undefined, schema: string | undefined): string {
  const local = name.replace(/^live\./i, "");
  const parts = local.replace(/`[^`]*`/g, "").split(".").length;
  const prefix = parts === 1 && schema ? [catalog, schema] : [parts === 2 ? catalog : undefined];
  return datasetNamed([...prefix, local].filter(Boolean).join("."));
}

const completeOnce = remembering((...parts: Parameters<typeof complete>) => parts.join("\0"), complete);

function qualify(name: string, origin: LogEvent["origin"]): string {
  return completeOnce(name, origin?.catalog ?? origin?.catalog_name, origin?.schema ?? origin?.schema_name);
}

function failureOf({ error, origin }: LogEvent): Failure | undefined {
  if (!error?.exceptions?.length) return undefined;
  const errorClass = errorClassOf(error.exceptions.flatMap(({ message, class_name }) => [message, class_name]));
  const [, flow, names] = error.exceptions.map(({ message }) => VIOLATION.exec(message ?? "")).find(Boolean) ?? [];
  if (!flow) return { errorClass, violated: errorClass?.startsWith("EXPECTATION_VIOLATION") ? [] : undefined };
  const violated = (names ?? "").split(",").flatMap((name) => LooseLabel.parse(name) ?? []);
  const storableFlow = LooseLabel.parse(flow);
  return { errorClass, violated, flow: storableFlow && qualify(storableFlow, origin) };
}

/** The little that Sluice keeps of an event, or the reason to skip it. */
export function toFact(event: LogEvent): LakeflowFact | string {
  const { origin, details } = event;
  const at = event.timestamp;
  const pipeline = origin?.pipeline_name;
  if (details?.create_update) {
    const { validate_only, config } = details.create_update;
    const triggered = config ? !config.continuous : undefined;
    return { type: "created", at, pipeline, validateOnly: validate_only || undefined, triggered };
  }
  if (details?.update_progress) {
    const state = END_STATES.get(details.update_progress.state?.toUpperCase() ?? "") ?? "running";
    return { type: "update", at, pipeline, state, failure: failureOf(event) };
  }

  const named = (name: string | null | undefined): string | undefined => (name ? qualify(name, origin) : undefined);
  const definition = details?.flow_definition;
  const dataset = named(definition?.output_dataset ?? definition?.output_sink ?? origin?.dataset_name);
  const flow = named(origin?.flow_name) ?? dataset;
  if (!flow || origin?.flow_name === PLACEHOLDER_FLOW) return "no flow is named";
  if (definition) {
    const inputs = (definition.input_datasets ?? []).map((input) => qualify(input, origin));
    const view = definition.flow_type?.toUpperCase() === "VIEW" || undefined;
    return { type: "flow", at, pipeline, flow, dataset: dataset ?? flow, inputs, view };
  }
  if (details?.dataset_definition) {
    const actions = (details.dataset_definition.expectations ?? []).flatMap(({ name, action }) => {
      const known = ACTION_HINTS.find(([hint]) => hint.test(action ?? ""));
      return known ? [{ name, action: known[1] }] : [];
    });
    return { type: "dataset", at, pipeline, dataset: dataset ?? flow, actions };
  }
  if (!details?.flow_progress) return "their details are missing";
  const { status, metrics, data_quality: quality } = details.flow_progress;
  const rules = quality?.expectations?.map((rule) => ({
    name: rule.name,
    dataset: named(rule.dataset),
    passed: rule.passed_records ?? 0,
    failed: rule.failed_records ?? 0,
  }));
  return {
    type: "progress",
    at,
    pipeline,
    flow,
    dataset,
    status: status?.toUpperCase(),
    output: metrics?.num_output_rows ?? undefined,
    upserted: metrics?.num_upserted_rows ?? undefined,
    dropped: quality?.dropped_records ?? undefined,
    rules: rules?.length ? rules : undefined,
    failure: failureOf(event),
  };
}
