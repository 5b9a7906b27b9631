// What the results of one dbt command say together. Unit tests and hooks have no table, but can fail it and stop builds.
import { groupBy } from "@/lib/model/collections";
import { counted, formatList } from "@/lib/model/format";
import { isBuilt, resourceType } from "./lookups";
import type { Result } from "./outcomes";

const NOUNS = new Map([
  ["unit_test", "unit test"],
  ["operation", "hook"],
]);

function hasFailed({ status }: Result): boolean {
  return ["fail", "error", "runtime error", "partial success"].includes(status);
}

/** "1 model and 2 tests failed." Nothing when the command succeeded. */
export function describeFailures(results: Result[]): string | undefined {
  const byType = groupBy(results.filter(hasFailed), ({ unique_id }) => resourceType(unique_id));
  const counts = Array.from(byType, ([type, { length }]) => counted(length, NOUNS.get(type) ?? type));
  return counts.length > 0 ? `${formatList(counts, counts.length)} failed.` : undefined;
}

/** `model.shop.orders.v2` has unit tests such as `unit_test.shop.orders.adds_up_v2`. */
function failedUnitTestOf(id: string, failedIds: string[]): string | undefined {
  const [type, project, model, ...version] = id.split(".");
  if (type !== "model") return undefined;
  const start = `unit_test.${project}.${model}.`;
  const end = version.length > 0 ? `_${version.join(".")}` : "";
  return failedIds.find((failed) => failed.startsWith(start) && failed.endsWith(end))?.slice(start.length);
}

/** Why dbt skipped each build that no failing table accounts for, by unique_id. Left as skipped, these would alert nobody. */
export function blockedBuilds(results: Result[]): Map<string, string> {
  const failedIds = results.filter(hasFailed).map(({ unique_id }) => unique_id);
  const ranOnlyHooks = results.every(
    ({ unique_id, status }) => status === "skipped" || resourceType(unique_id) === "operation",
  );
  const isStoppedByHook = ranOnlyHooks && failedIds.length > 0;
  const blocked = new Map<string, string>();
  for (const { unique_id: id, status } of results) {
    if (status !== "skipped" || !isBuilt(id)) continue;
    const unitTest = failedUnitTestOf(id, failedIds);
    if (unitTest) blocked.set(id, `It was not built, since its unit test ${unitTest} failed.`);
    else if (isStoppedByHook) blocked.set(id, "It was not built, since a hook failed.");
  }
  return blocked;
}
