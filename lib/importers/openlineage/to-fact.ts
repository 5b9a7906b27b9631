import { remembering } from "@/lib/importers/collections";
import { consumerTypeOf } from "@/lib/importers/dbt/exposures";
import { errorClassOf, fitName } from "@/lib/importers/foreign-text";
import { entryOf } from "@/lib/model/collections";
import { consumerKey } from "@/lib/model/names";
import { checkOfAssertion, checkOfTest, type Sender, senderOf, worstByName } from "./checks";
import type { Dataset, Facets, LineageEvent } from "./event-schema";
import type { ColumnSource, DatasetFact, LineageFact } from "./facts";
import { type DatasetId, nameDataset, nameTable } from "./names";

/** Airflow's default owner, which it also masks. */
const NOBODY = /^(airflow|\*+)?$/;

const nameOf = remembering(({ namespace, name }: DatasetId) => `${namespace}\0${name}`, nameDataset);

function ifAny<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}

function ownerOf(ownership: Facets["ownership"]): string | undefined {
  const names = (ownership?.owners ?? []).map(({ name }) => name ?? "");
  const teamsFirst = [...names.filter((name) => /^(team|group):/i.test(name)), ...names];
  return teamsFirst.map((name) => name.replace(/^[a-z]+:\s*/i, "")).find((name) => !NOBODY.test(name));
}

function sourcesOf(lineage: Facets["columnLineage"]): ColumnSource[] | undefined {
  if (!lineage) return undefined;
  const sources = new Map<string, ColumnSource>();
  const fields = Object.entries(lineage.fields ?? {}).map(([to, { inputFields }]) => [to, inputFields] as const);
  for (const [to, inputs] of [...fields, ["*", lineage.dataset] as const]) {
    for (const input of inputs ?? []) {
      const source = entryOf(sources, `${input.namespace}\n${input.name}`, () => ({
        ...nameOf(input),
        columns: [],
      }));
      const types = (input.transformations ?? []).map(({ type }) => type);
      const indirect = to === "*" || (types.includes("INDIRECT") && !types.includes("DIRECT"));
      if (input.field) source.columns.push([input.field.toLowerCase(), to.toLowerCase(), indirect]);
    }
  }
  return ifAny([...sources.values()]);
}

function toDatasetFact(dataset: Dataset, sender: Sender): DatasetFact {
  // Producers disagree on which of the three holds a facet, and dbt repeats its assertions in two.
  const holders = [dataset.facets, dataset.inputFacets, dataset.outputFacets];
  const facet = <Name extends keyof Facets>(name: Name): Facets[Name] | undefined =>
    holders.findLast((holder) => holder?.[name])?.[name];
  const links = facet("symlinks")?.identifiers ?? [];
  const assertions = holders.flatMap((holder) => holder?.dataQualityAssertions?.assertions ?? []);
  const consumers = facet("dbt_exposures")?.exposures?.map(({ name, unique_id, type }) => ({
    key: fitName(consumerKey(unique_id ?? name)),
    name,
    type: consumerTypeOf(type),
  }));
  const { name, shortName } = nameOf(dataset);
  return {
    name,
    shortName,
    tables: ifAny(links.filter(({ type }) => type?.toUpperCase() === "TABLE").map(nameTable)),
    locations: ifAny(links.filter(({ type }) => type?.toUpperCase() === "LOCATION").map((link) => nameOf(link).name)),
    owner: ownerOf(facet("ownership")),
    description: facet("documentation")?.description,
    dropped: facet("lifecycleStateChange")?.lifecycleStateChange === "DROP" || undefined,
    written: facet("outputStatistics")?.rowCount,
    total: facet("dataQualityMetrics")?.rowCount,
    checks: ifAny(worstByName(assertions.map((assertion) => checkOfAssertion(assertion, sender)))),
    sources: sourcesOf(facet("columnLineage")),
    consumers: ifAny(consumers),
  };
}

/** The little that Sluice keeps of an event. A DatasetEvent's dataset counts as its output. */
export function toFact(event: LineageEvent): LineageFact {
  const sender = senderOf(event);
  const { parent, parentRun, errorMessage, test } = event.run?.facets ?? {};
  const outermost = [parent?.root, parent, parentRun].find((ancestor) => ancestor?.job?.name && ancestor.run?.runId);
  const [job, run] = [outermost?.job?.name, outermost?.run?.runId?.toLowerCase()];
  const outputs = event.dataset && !event.job ? [event.dataset] : (event.outputs ?? []);
  return {
    at: event.eventTime,
    type: event.eventType ?? undefined,
    job: event.job?.name ?? "",
    parent: job && run ? { job, run } : undefined,
    jobOwner: ownerOf(event.job?.facets?.ownership),
    errorClass: errorMessage ? errorClassOf([errorMessage.message, errorMessage.stackTrace]) : undefined,
    tests: ifAny(worstByName((test?.tests ?? []).map((entry) => checkOfTest(entry, sender)))),
    inputs: (event.inputs ?? []).map((dataset) => toDatasetFact(dataset, sender)),
    outputs: outputs.map((dataset) => toDatasetFact(dataset, sender)),
  };
}
