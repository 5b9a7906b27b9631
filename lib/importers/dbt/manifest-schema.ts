import * as z from "zod";
import { LooseLabel, LooseUrl, Prose } from "@/lib/importers/foreign-text";
import { eventTime, Label } from "@/lib/model/fields";

export const Metadata = z.object({
  generated_at: eventTime("utc"),
  invocation_id: LooseLabel,
  project_name: LooseLabel,
  project_id: LooseLabel,
  adapter_type: LooseLabel,
});

/** `meta.owner` is only a convention: a name, a list of names, or an object like a group's owner. */
const OwnerName = z.preprocess((owner) => {
  const first: unknown = Array.isArray(owner) ? owner[0] : owner;
  return typeof first === "object" && first !== null && "name" in first ? first.name : first;
}, LooseLabel);

const Meta = z.object({ owner: OwnerName.optional() }).nullish().catch(undefined);
const Owner = z.object({ name: LooseLabel, email: OwnerName.optional() }).nullish();
const DependsOn = z.object({ nodes: z.array(z.string()).nullish() }).nullish();
const Period = z.enum(["minute", "hour", "day"]).nullish().catch(undefined);
const Threshold = z.object({ count: z.number().nullish(), period: Period }).nullish();
export const Freshness = z.object({ warn_after: Threshold, error_after: Threshold }).nullish();

const Node = z.object({
  name: Label,
  package_name: LooseLabel,
  database: LooseLabel,
  schema: LooseLabel,
  alias: LooseLabel,
  identifier: LooseLabel,
  relation_name: LooseLabel,
  source_name: LooseLabel,
  description: Prose,
  group: LooseLabel,
  meta: Meta,
  source_meta: Meta,
  freshness: Freshness,
  depends_on: DependsOn,
  attached_node: z.string().nullish(),
  column_name: LooseLabel,
  test_metadata: z.object({ name: LooseLabel, kwargs: z.object({ model: LooseLabel }).nullish() }).nullish(),
  config: z
    .object({
      enabled: z.boolean().nullish(),
      materialized: LooseLabel,
      database: LooseLabel,
      schema: LooseLabel,
      severity: LooseLabel,
      warn_if: LooseLabel,
      error_if: LooseLabel,
      meta: Meta,
    })
    .nullish(),
});

const Exposure = z.object({
  name: Label,
  label: LooseLabel,
  type: LooseLabel,
  url: LooseUrl,
  description: Prose,
  owner: Owner,
  depends_on: DependsOn,
});

const Intermediaries = z.record(z.string(), z.object({ depends_on: DependsOn })).nullish();

export const Manifest = z.object({
  metadata: Metadata,
  nodes: z.record(Label, Node),
  sources: z.record(Label, Node).nullish(),
  exposures: z.record(Label, Exposure).nullish(),
  groups: z.record(z.string(), z.object({ name: Label, owner: Owner })).nullish(),
  metrics: Intermediaries,
  semantic_models: Intermediaries,
  saved_queries: Intermediaries,
  functions: Intermediaries,
  unit_tests: Intermediaries,
});

export type Manifest = z.output<typeof Manifest>;
export type Node = z.output<typeof Node>;
