import { datasetName } from "./workload";

export const NAMESPACE = "postgres://warehouse.example.com:5432";
const SPEC = "https://openlineage.io/spec";
const PRODUCER = "https://example.com/bench";
const FIELDS = ["id", "customer_id", "amount", "currency", "status", "created_at"];

function facet(name: string, content: object): object {
  return { _producer: PRODUCER, _schemaURL: `${SPEC}/facets/1-0-0/${name}.json`, ...content };
}

function datasetOf(index: number): { namespace: string; name: string; facets: object } {
  const schema = facet("SchemaDatasetFacet", { fields: FIELDS.map((name) => ({ name, type: "varchar" })) });
  return { namespace: NAMESPACE, name: datasetName(index), facets: { schema } };
}

/** An OpenLineage event of the job that builds one of the workload's datasets from others. */
export function lineageEventOf(
  output: number,
  inputs: number[],
  eventType: "START" | "COMPLETE",
  runId: string,
  eventTime: string,
): object {
  const outputStatistics = facet("OutputStatisticsOutputDatasetFacet", { rowCount: 10_000 + output });
  return {
    ...{ eventType, eventTime, producer: PRODUCER, schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent` },
    run: { runId },
    job: { namespace: "scheduler", name: `build_${output}` },
    inputs: inputs.map(datasetOf),
    outputs: [{ ...datasetOf(output), outputFacets: eventType === "COMPLETE" ? { outputStatistics } : {} }],
  };
}
