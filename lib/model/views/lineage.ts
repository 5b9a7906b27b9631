import * as z from "zod";
import { Label } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { SIDES } from "@/lib/model/lineage";
import { DEFAULT_DEPTH, MOST_EXPANSIONS } from "@/lib/model/neighbourhood";
import { CONSUMER_TYPES, HEALTHS } from "@/lib/model/vocabulary";
import { Flag, InEnvironment, IsoTime, OneDataset, pageOf } from "./common";
import { ByPosition } from "./position";

const lapsed = Flag.default(false).describe("Also follow observed edges that have lapsed.");
const WholeList = { ...ByPosition, limit: ByPosition.limit.unwrap().default(LIMITS.pageSize) };
const ColumnName = Label.toLowerCase();

/** A dataset or a consumer. */
export const LineageNode = z.object({
  name: z.string(),
  key: z.string().describe("What the API calls it: a dataset's name, or a consumer's key."),
  type: z.enum(["dataset", ...CONSUMER_TYPES]),
  health: z
    .enum([...HEALTHS, "retired"])
    .nullable()
    .describe("Null for a consumer."),
  because: z.string().nullable(),
  owner: z.string().nullable(),
  contact: z.string().nullable(),
  url: z.string().nullable(),
});
export type LineageNode = z.output<typeof LineageNode>;

const Reach = z.object({ consumers: z.int(), datasets: z.int() });

export const ImpactQuery = OneDataset.extend({ lapsed, ...WholeList });
export type ImpactQuery = z.output<typeof ImpactQuery>;

export const ImpactItem = LineageNode.extend({ hops: z.int() });
export type ImpactItem = z.output<typeof ImpactItem>;

export const OwnerToTell = Reach.extend({
  owner: z.string().nullable(),
  contacts: z.array(z.string()),
  examples: z.array(z.string()).describe("The first few names of what they own here."),
});
export type OwnerToTell = z.output<typeof OwnerToTell>;

export const Impact = pageOf(ImpactItem).extend({
  subject: LineageNode,
  totals: Reach.describe("Of all pages, as `owners` is."),
  owners: z.array(OwnerToTell),
  upstream: z.object({
    datasets: z.int(),
    unhealthy: z.int(),
    nearestUnhealthy: z.array(ImpactItem),
  }),
  lapsedAt: IsoTime.nullable().describe("When a lapsed edge of the subject was last seen."),
});
export type Impact = z.output<typeof Impact>;

export const GraphQuery = OneDataset.extend({
  lapsed,
  column: ColumnName.optional().describe("Draw this column's lineage."),
  direction: z.enum(["both", ...SIDES]).default("both"),
  depth: z.coerce.number().int().min(1).max(20).default(DEFAULT_DEPTH),
  expand: z
    .string()
    .refine((stubs) => stubs.split(",").length <= MOST_EXPANSIONS, `takes up to ${MOST_EXPANSIONS} stubs`)
    .optional()
    .describe("The `stub` of each group of hidden neighbours to draw, with commas between."),
});
export type GraphQuery = z.output<typeof GraphQuery>;

export const GraphNode = LineageNode.extend({
  id: z.string(),
  column: z.string().nullable(),
  hidden: z.array(z.object({ side: z.enum(SIDES), count: z.int(), stub: z.string() })),
});
export type GraphNode = z.output<typeof GraphNode>;

export const GraphEdge = z.object({ from: z.string(), to: z.string(), indirect: z.boolean(), lapsed: z.boolean() });
export type GraphEdge = z.output<typeof GraphEdge>;

export const GraphView = z.object({
  nodes: z.array(GraphNode).describe("The centre comes first."),
  edges: z.array(GraphEdge),
  columns: z.array(z.string()).describe("The dataset's columns that have lineage."),
});
export type GraphView = z.output<typeof GraphView>;

export const TraceQuery = OneDataset.extend({ column: ColumnName, lapsed, ...WholeList });
export type TraceQuery = z.output<typeof TraceQuery>;

export const TracedColumn = ImpactItem.extend({
  column: z.string().describe("`*` means every column."),
  side: z.enum(SIDES),
  indirect: z.boolean().describe("Every path to it passes through a join, filter or the like."),
});
export type TracedColumn = z.output<typeof TracedColumn>;

export const ColumnTrace = pageOf(TracedColumn).extend({
  totals: z.object({ upstream: z.int(), downstream: z.int() }),
});
export type ColumnTrace = z.output<typeof ColumnTrace>;

export const StartsQuery = InEnvironment.extend({ q: z.string().max(200).default(""), lapsed, ...ByPosition });
export type StartsQuery = z.output<typeof StartsQuery>;

export const Start = LineageNode.extend({ inputs: z.int(), downstream: Reach });
export type Start = z.output<typeof Start>;

export const Starts = pageOf(Start).extend({
  total: z.int().describe("How many match `q`."),
  linked: Reach.extend({ unhealthy: z.int() }).describe("All that has lineage."),
  lapsedAt: IsoTime.nullable().describe("When a lapsed edge was last seen."),
});
export type Starts = z.output<typeof Starts>;

/** The lineage page's URL. */
export const LineagePageQuery = GraphQuery.omit({ name: true }).extend({
  dataset: OneDataset.shape.name.optional(),
  q: StartsQuery.shape.q,
  cursor: ByPosition.cursor,
});
export type LineagePageQuery = z.output<typeof LineagePageQuery>;
