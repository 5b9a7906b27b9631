import type { Comparison } from "./comparison";
import type { Ledger } from "./ledger";
import type { TableRows } from "./quarantine/table-rows";
import type { Action, ConsumerType, Kind, Status, UpdateState } from "./vocabulary";

// What every importer produces and the store takes in. All of it is plain JSON.
// Dataset names are already normalised, and no text quotes a row's values outside `quarantine`.

export interface CheckTraits {
  name: string;
  kind?: Kind;
  action?: Action;
  column?: string;
  description?: string;
  /**
   * The build check of the flow that evaluates this one. The check retires with it, and a `fail` violation
   * that has no counts is cleared by its next pass.
   */
  build?: string;
}

export interface CheckResult extends CheckTraits {
  status: Status;
  passed?: number;
  failed?: number;
  message?: string;
  comparison?: Comparison;
}

export interface QuarantinedRow {
  reasons: string[];
  origin?: string;
  /** Text, so that 64-bit integers and decimals keep every digit. */
  values: Record<string, string | null>;
  /** Whether a released copy of it is in the target, where the sender can tell. */
  inTarget?: boolean;
}

export interface Run {
  dataset: string;
  /** Unique within the dataset. */
  id: string;
  at: number;
  mode: "load" | "audit";
  pipeline?: string;
  update?: string;
  flow?: string;
  delivery?: string;
  /** The version of the contract that it ran. */
  contract?: string;
  /** Only where the source counts removed rows: without it the run has no drop rate. */
  rows?: Ledger;
  /** Rows the run wrote, for a source that says nothing about rows removed. */
  written?: number;
  /** The table's size. */
  total?: number;
  /** Anything that differs whenever the data does, such as a file's hash or a table's snapshot. */
  dataVersion?: string;
  stopped?: boolean;
  checks: CheckResult[];
  quarantine?: QuarantinedRow[];
}

export interface PipelineUpdate {
  pipeline: string;
  update: string;
  /** Its newest event. */
  at: number;
  state: UpdateState;
  message?: string;
  /** It failed before naming any flow, so the store fails the build of the flows of the update before it. */
  failedBeforeFlows?: boolean;
}

export interface DeclaredDataset {
  name: string;
  /**
   * For a name that carries its server (`db.public.orders@host`): the name that other tools use. The first
   * server to claim it gets it, so that tools agree while two servers' tables stay apart.
   */
  shortName?: string;
  /** Other names of the same table. Datasets known under them are merged into this one. */
  aliases?: string[];
  owner?: string;
  description?: string;
}

export interface DeclaredConsumer {
  /** From `consumerKey`. */
  key: string;
  name: string;
  type: ConsumerType;
  owner?: string;
  contact?: string;
  url?: string;
  description?: string;
}

export interface DeclaredEdge {
  from: string;
  /** A dataset's name or a consumer's key. */
  to: string;
}

export interface DeclaredColumnEdge extends DeclaredEdge {
  fromColumn: string;
  /** `*` when the source column shapes every output row, as a join or filter does. */
  toColumn: string;
  indirect?: boolean;
}

/** What exists and how it is connected. Definitions only ever add or move times forward, so order cannot matter. */
export interface Definition {
  /** Who declares it, such as `dbt:shop`. Without one it was observed, and its edges lapse after 90 days. */
  scope?: string;
  at: number;
  /** Set when this lists all that the scope has: what the scope last declared before this time is retired. */
  completeSince?: number;
  /** It holds one edge or column edge, and stands for one record in the import's account. */
  isRecord?: boolean;
  datasets?: DeclaredDataset[];
  consumers?: DeclaredConsumer[];
  checks?: (CheckTraits & { dataset: string })[];
  edges?: DeclaredEdge[];
  columnEdges?: DeclaredColumnEdge[];
}

export interface Report {
  runs: Run[];
  updates: PipelineUpdate[];
  definitions: Definition[];
}

export const SOURCES = ["parts", "lakeflow", "openlineage", "dbt", "dqx"] as const;
export type Source = (typeof SOURCES)[number];

/**
 * One piece of something that grows, cut down to the facts that matter. The store keeps it, or adds it to a sum, and
 * folds its group again whenever one is new, so pieces may overlap and come in any order.
 */
export interface SourceEvent<Fact = unknown> {
  source: Source;
  /** What is folded together: a Lakeflow update, an OpenLineage run, a table in a dbt invocation, a run sent in parts. */
  group: string;
  /** Unique within the group. */
  key: string;
  fact: Fact;
  /** Its record also went to another group, and the account counts it there. */
  isCopy?: boolean;
}

/** Something a later file needs, such as the table behind a dbt test. The newest value of a key is kept. */
export interface Lookup {
  key: string;
  at: number;
  value: unknown;
}

/** Everything that one file or request holds for one environment. */
export interface Batch {
  /** Only when the input itself names one. */
  environment?: string;
  /** Whole runs. A known id with other content is a conflict. */
  runs: Run[];
  events: SourceEvent[];
  definitions: Definition[];
  lookups: Lookup[];
  /** Rows of a pipeline's own quarantine table, in pieces that are each one transaction. */
  tables?: TableRows[];
}

/** Records that were left out on purpose, and why. */
export interface Skip {
  count: number;
  reason: string;
}

export interface ParsedInput {
  /** For people: "dbt manifest". */
  format: string;
  /** What the account counts, in the plural: "events", "runs", "results". */
  unit: string;
  batches: Batch[];
  skipped: Skip[];
  /** Records that are in no batch because another says the same. */
  repeats?: number;
  /** What the user should know about records that were taken. */
  notes: string[];
}
