import { entryOf, groupBy } from "@/lib/model/collections";
import { EVERY_COLUMN, hasLapsed, type Links, SIDES, type Side } from "@/lib/model/lineage";
import { db } from "@/lib/platform/store/current";
import { literal, type Statement, sql } from "@/lib/platform/store/statement";
import type { Subject } from "./subject";

export interface Column {
  datasetId: number;
  column: string;
}

/** An edge as it is met on the way out from the traced column. */
interface Step extends Column {
  nearId: number;
  nearColumn: string;
  indirect: boolean;
  declaredAt: number;
}

/** All that one column comes from and goes to. A node's id is its dataset's id and its column. */
export interface ColumnGraph extends Record<Side, Links<string>> {
  centre: string;
  columns: ReadonlyMap<string, Column>;
  edges: ReadonlyMap<string, ReadonlyMap<string, { indirect: boolean; lapsed: boolean }>>;
}

const ENDS = {
  downstream: { near: "from", far: "to" },
  upstream: { near: "to", far: "from" },
} as const;

function idOf({ datasetId, column }: Column): string {
  return `${datasetId}:${encodeURIComponent(column)}`;
}

function end(side: Side, which: "near" | "far", field: "Id" | "Column"): Statement {
  return literal(`e."${ENDS[side][which]}${field}"`);
}

function stepFields(side: Side): Statement {
  return sql`${end(side, "near", "Id")} AS "nearId", ${end(side, "near", "Column")} AS "nearColumn",
      ${end(side, "far", "Id")} AS "datasetId", ${end(side, "far", "Column")} AS "column", e.indirect, e."declaredAt"`;
}

/** The edges that meet a column that the start leads to. UNION ends the walk at a cycle. */
function loadSteps(start: Column, side: Side): Promise<Step[]> {
  const meets = sql`${end(side, "near", "Id")} = r.id AND (r.name = '*' OR ${end(side, "near", "Column")} IN (r.name, '*'))`;
  return db().query<Step>(sql`
    WITH RECURSIVE reached(id, name) AS (
      SELECT CAST(${start.datasetId} AS integer), CAST(${start.column} AS text)
      UNION SELECT ${end(side, "far", "Id")}, ${end(side, "far", "Column")} FROM reached r CROSS JOIN "ColumnEdge" e WHERE ${meets})
    SELECT DISTINCT ${stepFields(side)}
    FROM reached r CROSS JOIN "ColumnEdge" e WHERE ${meets} ORDER BY 3, 4, 2`);
}

/** A column's edge goes when the edge between its datasets does, and also lapses by itself. */
function isLive({ graph, withLapsed }: Subject, side: Side, { nearId, datasetId, declaredAt }: Step): boolean {
  return (withLapsed || !hasLapsed(declaredAt, Date.now())) && (graph[side].get(nearId)?.includes(datasetId) ?? false);
}

export async function loadColumnGraph(subject: Subject, column: string): Promise<ColumnGraph> {
  const start = { datasetId: subject.entry.id, column };
  const centre = idOf(start);
  const columns = new Map([[centre, start]]);
  const edges = new Map<string, Map<string, { indirect: boolean; lapsed: boolean }>>();
  const links = { upstream: new Map<string, string[]>(), downstream: new Map<string, string[]>() };
  const now = Date.now();

  function link(from: string, to: string, step: Step): void {
    const targets = entryOf(edges, from, () => new Map());
    const twin = targets.get(to);
    targets.set(to, {
      indirect: step.indirect && (twin?.indirect ?? true),
      lapsed: hasLapsed(step.declaredAt, now) && (twin?.lapsed ?? true),
    });
    if (twin) return;
    entryOf(links.downstream, from, (): string[] => []).push(to);
    entryOf(links.upstream, to, (): string[] => []).push(from);
  }

  for (const side of SIDES) {
    const live = (await loadSteps(start, side)).filter((step) => isLive(subject, side, step));
    const steps = groupBy(live, ({ nearId }) => nearId);
    const reached = new Map([[centre, start]]);
    for (const [near, { datasetId, column }] of reached) {
      for (const step of steps.get(datasetId) ?? []) {
        if (step.nearColumn !== column && step.nearColumn !== EVERY_COLUMN && column !== EVERY_COLUMN) continue;
        const far = idOf(step);
        reached.set(far, step);
        columns.set(far, step);
        if (side === "downstream") link(near, far, step);
        else link(far, near, step);
      }
    }
  }
  return { centre, columns, edges, ...links };
}

/** A dataset's columns that have lineage. */
export async function listColumns(subject: Subject): Promise<string[]> {
  const names = new Set<string>();
  for (const side of SIDES) {
    const steps = await db().query<Step>(sql`
      SELECT ${stepFields(side)} FROM "ColumnEdge" e WHERE ${end(side, "near", "Id")} = ${subject.entry.id}`);
    for (const step of steps) if (isLive(subject, side, step)) names.add(step.nearColumn);
  }
  return [...names].sort();
}
