import { uniqueBy } from "@/lib/importers/collections";
import { fitName, kindOfTest } from "@/lib/importers/foreign-text";
import { normaliseName } from "@/lib/model/names";
import type { CheckTraits } from "@/lib/model/report";
import { withoutQuoting } from "./evidence";
import { isBuilt, type NodeLookup, resourceType, type Subject } from "./lookups";
import type { Node } from "./manifest-schema";
import type { ProjectGraph, Table } from "./project-graph";

function checkOf(id: string, node: Node): CheckTraits | undefined {
  if (isBuilt(id)) return { name: "build", kind: "build" };
  if (resourceType(id) === "source") {
    const limit = node.freshness?.error_after?.count ?? node.freshness?.warn_after?.count;
    return limit == null ? undefined : { name: "freshness", kind: "freshness" };
  }
  if (resourceType(id) !== "test") return undefined;
  return {
    name: node.name,
    kind: kindOfTest(node.test_metadata?.name ?? node.name),
    action: node.config?.severity?.toLowerCase() === "warn" ? "warn" : "fail",
    column: node.column_name,
    description: node.description,
  };
}

/** What the result of each node will mean, by unique_id. */
export function meaningsOf(graph: ProjectGraph, project: string, adapter: string | undefined): Map<string, NodeLookup> {
  const nodes = new Map<string, NodeLookup>();
  const taken = new Set<string>();
  for (const [id, node] of graph.nodes) {
    const check = checkOf(id, node);
    if (!check) continue;
    const subjectOn = (table: Table): Subject => {
      const claim = `${table.dataset}\n${check.name}`;
      const name = taken.has(claim) ? fitName(`${check.name} (${id.split(".").slice(2).join(".")})`) : check.name;
      taken.add(claim);
      return { dataset: table.dataset, flow: table.node.name, check: { ...check, name } };
    };
    const tables = resourceType(id) === "test" ? graph.tablesTestedBy(node) : [graph.tables.get(id) ?? []].flat();
    const conditions = check.action === "warn" ? [node.config?.warn_if] : [node.config?.warn_if, node.config?.error_if];
    const isOnSources = !tables.some((table) => isBuilt(table.id));
    const read = resourceType(id) === "test" ? graph.tablesBehind(node.depends_on?.nodes) : undefined;
    nodes.set(id, {
      project,
      subjects: uniqueBy(tables, (table) => table.dataset).map(subjectOn),
      relation: isBuilt(id) && node.relation_name ? normaliseName(node.relation_name) : undefined,
      reads: read
        ?.filter((table) => isOnSources || isBuilt(table.id))
        .map((table) => withoutQuoting(table.node.relation_name ?? table.dataset)),
      isOnSources: isOnSources || undefined,
      hasThreshold: conditions.every((condition) => condition && !/^(!=|>|<>)\s*0$/.test(condition)) || undefined,
      testType: node.test_metadata?.name,
      countsWholeTable: (adapter === "duckdb" && node.config?.materialized === "table") || undefined,
    });
  }
  return nodes;
}
