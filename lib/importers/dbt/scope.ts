import { hash } from "node:crypto";
import { commonest } from "@/lib/importers/collections";
import { fitName } from "@/lib/importers/foreign-text";
import { resourceType } from "./lookups";
import type { Manifest, Node } from "./manifest-schema";

/** Before dbt 1.6 a manifest has only the MD5 of the project's name. */
export function projectOf({ metadata, nodes, sources }: Manifest): string {
  if (metadata.project_name) return metadata.project_name;
  const packages = [...Object.values(nodes), ...Object.values(sources ?? {})].map((node) => node.package_name);
  const hashed = [...new Set(packages)].find((name) => name && hash("md5", name) === metadata.project_id);
  return hashed ?? commonest(packages) ?? "dbt";
}

/** dbt puts a node in the target's schema, or in `<target's schema>_<custom schema>`. */
function targetSchemaOf({ schema, config }: Node): string | undefined {
  if (!config?.schema) return schema;
  return schema?.endsWith(`_${config.schema}`) ? schema.slice(0, -config.schema.length - 1) : undefined;
}

/**
 * `dbt:shop/warehouse.analytics`: the project and its target, so that a developer's manifest retires nothing of
 * production's. A manifest does not name the target, so its database and schema are worked out from the nodes.
 */
export function scopeOf(manifest: Manifest, project: string): string {
  const nodes = Object.entries(manifest.nodes)
    .filter(([id, node]) => resourceType(id) !== "snapshot" && node.package_name === project)
    .map(([, node]) => node);
  const inDefaultDatabase = nodes.filter((node) => !node.config?.database);
  const database = commonest((inDefaultDatabase.length > 0 ? inDefaultDatabase : nodes).map((node) => node.database));
  const schema = commonest(nodes.map(targetSchemaOf));
  return fitName(`dbt:${project}/${[database, schema].filter(Boolean).join(".").toLowerCase()}`);
}
