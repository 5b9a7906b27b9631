import * as z from "zod";
import type { Located } from "@/lib/importers/documents";
import { fitName, LooseLabel } from "@/lib/importers/foreign-text";
import { batchOf, type ImportContext, SkipTally } from "@/lib/importers/format";
import { parseOrExplain } from "@/lib/model/errors";
import { normaliseName } from "@/lib/model/names";
import type { ParsedInput, SourceEvent } from "@/lib/model/report";
import { isoTime } from "@/lib/model/time";
import type { NodeReference } from "./evidence";
import { groupOf, type ResultFact } from "./fold";
import { blockedBuilds, describeFailures } from "./invocation";
import { isBuilt, resourceType } from "./lookups";
import { Metadata } from "./manifest-schema";
import { outcomeOf, Result, rowCountsOf } from "./outcomes";
import { resolveNodes } from "./resolve";

const Results = z.object({
  metadata: Metadata,
  args: z.object({ which: LooseLabel, empty: z.boolean().nullish() }).nullish(),
  results: z.array(Result),
});

const COMMANDS_THAT_RUN = new Set([
  "build",
  "run",
  "test",
  "seed",
  "snapshot",
  "retry",
  "freshness",
  "source-freshness",
]);
const NOT_ABOUT_DATA = new Set(["exposure", "operation", "unit_test", "saved_query", "function", "analysis"]);
const NOT_RUN = "from a command that builds and tests nothing, such as dbt compile or dbt docs generate";

/** Why no result of this invocation says anything about the data. */
function whyMeaningless({ args, results }: z.output<typeof Results>): string | undefined {
  if (args?.empty) return "from a run with --empty, which reads no rows";
  if (args?.which && !COMMANDS_THAT_RUN.has(args.which)) return NOT_RUN;
  // A test that ran passes. It is a `success` only when it was merely compiled.
  return results.some(({ unique_id, status }) => resourceType(unique_id) === "test" && status === "success")
    ? NOT_RUN
    : undefined;
}

function isAboutData({ unique_id: id }: Result): boolean {
  return !NOT_ABOUT_DATA.has(resourceType(id));
}

function referenceTo({ unique_id: id, relation_name, compiled_code }: Result): NodeReference {
  if (!isBuilt(id)) return { id, sql: compiled_code ?? undefined };
  return { id, relation: relation_name ? normaliseName(relation_name) : undefined };
}

/** Reads run_results.json or sources.json. */
export async function readResults(
  { value, place }: Located,
  format: "dbt run results" | "dbt source freshness",
  context: ImportContext,
): Promise<ParsedInput> {
  const file = parseOrExplain(Results, value, place);
  const endedAt = file.metadata.generated_at;
  const invocation = file.metadata.invocation_id ?? isoTime(endedAt);
  const meaningless = whyMeaningless(file);
  const results = meaningless ? [] : file.results.filter(isAboutData);
  const skipped = new SkipTally();
  skipped.add(
    meaningless ?? "not about a table, as with exposures, hooks and unit tests",
    file.results.length - results.length,
  );

  const nodes = await resolveNodes(invocation, results.map(referenceTo), context);
  const failures = describeFailures(file.results);
  const blocked = blockedBuilds(file.results);
  const events: SourceEvent<ResultFact>[] = [];
  for (const result of results) {
    const node = nodes.get(result.unique_id);
    if (!node?.subjects.length) {
      skipped.add(
        node
          ? "the node has no table"
          : "the node is not in the imported manifest of this target. Import the manifest.json that the same dbt command wrote, then this file again",
      );
      continue;
    }
    const outcome = outcomeOf(result, node, blocked.get(result.unique_id));
    const at = result.timing?.at(-1)?.completed_at ?? undefined;
    // Freshness runs on its own schedule, and as the project's latest update it would hide a failed build.
    const pipeline = format === "dbt source freshness" ? fitName(`${node.project} sources`) : node.project;
    const shared = { pipeline, endedAt, failures, at, ...rowCountsOf(result, node) };
    // Descriptions reach the store with the manifest, and would only swell every result.
    node.subjects.forEach(({ dataset, flow, check: { description, ...check } }, index) => {
      const fact = { ...shared, flow, check: { ...check, ...outcome } };
      const isCopy = index > 0 || undefined;
      events.push({ source: "dbt", group: groupOf(invocation, dataset), key: result.unique_id, fact, isCopy });
    });
  }
  return { format, unit: "results", batches: [batchOf({ events })], skipped: skipped.list(), notes: [] };
}
