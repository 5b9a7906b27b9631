import type { Action, UpdateState } from "@/lib/model/vocabulary";

// What is kept of an event. Names of flows and datasets are normalised and qualified.

interface EventFact {
  at: number;
  /** The pipeline's name. */
  pipeline?: string;
}

export interface Failure {
  errorClass?: string;
  /** Set when an `expect_or_fail` rule stopped the flow. The log does not always name them. */
  violated?: string[];
  /** The flow that the violation names. */
  flow?: string;
}

export interface Created extends EventFact {
  type: "created";
  validateOnly?: boolean;
  /** Known not to be continuous. */
  triggered?: boolean;
}

export interface UpdateProgress extends EventFact {
  type: "update";
  state: UpdateState;
  failure?: Failure;
}

export interface FlowDefinition extends EventFact {
  type: "flow";
  flow: string;
  dataset: string;
  inputs: string[];
  view?: boolean;
}

export interface DatasetDefinition extends EventFact {
  type: "dataset";
  dataset: string;
  actions: { name: string; action: Action }[];
}

export interface RuleCounts {
  name: string;
  /** Where the rule is declared, which can be a view upstream of the flow. */
  dataset?: string;
  passed: number;
  failed: number;
}

export interface FlowProgress extends EventFact {
  type: "progress";
  flow: string;
  dataset?: string;
  status?: string;
  output?: number;
  upserted?: number;
  dropped?: number;
  rules?: RuleCounts[];
  failure?: Failure;
}

export type LakeflowFact = Created | UpdateProgress | FlowDefinition | DatasetDefinition | FlowProgress;

export function groupOf(pipelineId: string, update: string): string {
  return JSON.stringify([pipelineId, update]);
}

export function idsOf(group: string): [pipelineId: string, update: string] {
  return JSON.parse(group);
}
