import { fitName } from "@/lib/importers/foreign-text";
import { walkThrough } from "@/lib/importers/graph";
import { compareText, entryOf } from "@/lib/model/collections";
import { normaliseName } from "@/lib/model/names";
import { isBuilt, resourceType } from "./lookups";
import type { Manifest, Node } from "./manifest-schema";

/** A model, seed, snapshot or source that exists in the warehouse. */
export interface Table {
  id: string;
  dataset: string;
  node: Node;
}

/** Which of a manifest's nodes are tables, and how they connect through those that are not. */
export class ProjectGraph {
  /** Enabled nodes and sources, in the order of their ids. */
  readonly nodes: Map<string, Node>;
  readonly tables = new Map<string, Table>();
  private readonly parents = new Map<string, string[]>();
  private readonly children = new Map<string, string[]>();

  constructor(manifest: Manifest) {
    const { nodes, sources, metrics, semantic_models, saved_queries, functions } = manifest;
    const all = [...Object.entries(nodes), ...Object.entries(sources ?? {})];
    this.nodes = new Map(
      all.filter(([, node]) => node.config?.enabled !== false).sort(([a], [b]) => compareText(a, b)),
    );
    for (const [id, node] of this.nodes) {
      if (resourceType(id) !== "source" && (!isBuilt(id) || node.config?.materialized === "ephemeral")) continue;
      const name = [node.database, node.schema, node.identifier ?? node.alias ?? node.name].filter(Boolean).join(".");
      this.tables.set(id, { id, dataset: fitName(normaliseName(name)), node });
    }
    for (const section of [nodes, metrics, semantic_models, saved_queries, functions]) {
      for (const [id, { depends_on }] of Object.entries(section ?? {})) {
        this.parents.set(id, depends_on?.nodes ?? []);
        for (const parent of depends_on?.nodes ?? []) entryOf(this.children, parent, () => []).push(id);
      }
    }
  }

  private nearestTables(ids: string[], links: Map<string, string[]>): Table[] {
    const ends = walkThrough(ids, (id) => (this.tables.has(id) ? undefined : (links.get(id) ?? [])));
    return ends.flatMap((id) => this.tables.get(id) ?? []);
  }

  /** The tables that are read by something that depends on these nodes. */
  tablesBehind(ids: string[] | null | undefined): Table[] {
    return this.nearestTables(ids ?? [], this.parents);
  }

  /** A test on an ephemeral model speaks for the tables that the model is inlined into. */
  tablesTestedBy(test: Node): Table[] {
    return this.nearestTables(this.testedNodes(test), this.children);
  }

  /** The first parent of a relationships test is the table it refers to, so the `model` argument has to decide. */
  private testedNodes(test: Node): string[] {
    if (test.attached_node) return [test.attached_node];
    const parents = test.depends_on?.nodes ?? [];
    const quoted = Array.from(
      test.test_metadata?.kwargs?.model?.matchAll(/['"]([^'"]+)['"]/g) ?? [],
      (match) => match[1],
    );
    const named = parents.filter((id) => {
      const parent = this.nodes.get(id);
      return parent && parent.name === quoted.at(-1) && (!parent.source_name || parent.source_name === quoted[0]);
    });
    return named.length > 0 ? named : parents;
  }
}
