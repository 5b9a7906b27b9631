import { invalid, isObject, type JsonDocument, recordsIn } from "@/lib/importers/documents";
import type { Format, ImportContext } from "@/lib/importers/format";
import type { ParsedInput } from "@/lib/model/report";
import { readManifest } from "./manifest";
import { readResults } from "./results";

function schemaVersionOf(document: unknown): string | undefined {
  const version = isObject(document) && isObject(document.metadata) && document.metadata.dbt_schema_version;
  return typeof version === "string" ? version : undefined;
}

function readArtifact(documents: JsonDocument[], context: ImportContext): Promise<ParsedInput> {
  const [artifact, another] = recordsIn(documents);
  if (!artifact || another) throw invalid(another?.place ?? "", "import each of dbt's files on its own");
  const kind = /\/([a-z_-]{1,40})\/v\d+/.exec(schemaVersionOf(artifact.value) ?? "")?.[1];
  if (kind === "manifest") return readManifest(artifact, context);
  if (kind === "run-results") return readResults(artifact, "dbt run results", context);
  if (kind === "sources") return readResults(artifact, "dbt source freshness", context);
  throw invalid(
    "",
    `this is dbt's ${kind ? `${kind}.json` : "output"}, which holds no checks or results. ` +
      "Import manifest.json, run_results.json and sources.json",
  );
}

export const dbtArtifact: Format = {
  recognises: (first) => schemaVersionOf(first) !== undefined,
  read: readArtifact,
};
