import { known, newestBy } from "@/lib/model/collections";
import { hasLapsed } from "@/lib/model/lineage";
import type { DeclaredEdge, Definition } from "@/lib/model/report";
import { insertRows } from "@/lib/platform/store/bulk";
import { selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { stampLayout } from "@/lib/services/datasets/stamp";
import { keepNewest, OBSERVED } from "./claims";
import type { Intake } from "./intake";

/** A definition whose scope has been made particular to its environment. */
export type Scoped = Definition & { scope: string };

const EDGE_KEY = { fromId: "int", toId: "int", scope: "text" } as const;
const COLUMN_KEY = { fromId: "int", fromColumn: "text", toId: "int", toColumn: "text" } as const;

interface Placed {
  fromId: number;
  toId: number;
  scope: string;
  at: number;
  declaredAt: number;
  isRecord: boolean | undefined;
}

function place<Edge extends DeclaredEdge>(
  { ids }: Intake,
  { scope, at, isRecord }: Scoped,
  edges: Edge[] = [],
): (Edge & Placed)[] {
  return edges
    .map((edge) => ({
      ...edge,
      fromId: known(ids, edge.from),
      toId: known(ids, edge.to),
      scope,
      at,
      declaredAt: at,
      isRecord,
    }))
    .filter(({ fromId, toId }) => fromId !== toId);
}

function keyOf({ fromId, toId, scope }: Placed): string {
  return `${fromId} ${toId} ${scope}`;
}

/** A record is added if its edge is new, or was last seen before it. */
async function upsertEdges<Edge extends Placed>(
  { tally }: Intake,
  edges: Edge[],
  upsert: (edges: Edge[]) => Promise<number>,
): Promise<void> {
  const added = await upsert(edges.filter(({ isRecord }) => isRecord));
  await upsert(edges.filter(({ isRecord }) => !isRecord));
  tally.records.added += added;
  tally.records.known -= added;
}

export async function storeEdges(intake: Intake, definitions: Scoped[]): Promise<void> {
  const { tx, tally } = intake;
  const edges = newestBy(
    definitions.flatMap((definition) => place(intake, definition, definition.edges)),
    keyOf,
  );
  if (edges.length === 0) return;
  const stored = await tx.query<Placed>(sql`
    SELECT e."fromId", e."toId", e.scope, e."declaredAt" FROM (${selectRows(EDGE_KEY, edges)}) AS s CROSS JOIN "Edge" e
    WHERE e."fromId" = s."fromId" AND e."toId" = s."toId" AND e.scope = s.scope`);
  const declaredAt = new Map(stored.map((edge) => [keyOf(edge), edge.declaredAt]));
  const relinked: number[] = [];
  for (const edge of edges) {
    const before = declaredAt.get(keyOf(edge));
    tally.meet("edges", `${edge.fromId} ${edge.toId}`, before === undefined);
    // Seeing a live edge again, as every run does, must not make readers load the graph again.
    if (before === undefined || (edge.scope === OBSERVED && hasLapsed(before, tx.now))) relinked.push(edge.fromId);
    if (edge.scope === OBSERVED) tally.newestObservedEdgeAt = Math.max(tally.newestObservedEdgeAt ?? 0, edge.at);
  }
  await stampLayout(tx, relinked);
  const newest = keepNewest("Edge", Object.keys(EDGE_KEY));
  await upsertEdges(intake, edges, (rows) =>
    insertRows(tx, "Edge", { ...EDGE_KEY, declaredAt: "float" }, rows, newest),
  );
}

export async function storeColumnEdges(intake: Intake, definitions: Scoped[]): Promise<void> {
  const edges = newestBy(
    definitions.flatMap((definition) => place(intake, definition, definition.columnEdges)),
    ({ fromId, fromColumn, toId, toColumn }) => JSON.stringify([fromId, fromColumn, toId, toColumn]),
  ).map((edge) => ({ ...edge, indirect: edge.indirect ?? false }));
  const columns = { ...COLUMN_KEY, indirect: "bool", declaredAt: "float" } as const;
  const newest = keepNewest("ColumnEdge", Object.keys(COLUMN_KEY), ["indirect"]);
  await upsertEdges(intake, edges, (rows) => insertRows(intake.tx, "ColumnEdge", columns, rows, newest));
}
