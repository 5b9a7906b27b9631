// What a contract can get wrong that its schema cannot say.
import { closest, distance } from "fastest-levenshtein";
import { LIMITS } from "@/lib/model/limits";
import { WHOLE_DATASET } from "@/lib/model/runbook";
import { topicFault } from "@/lib/model/streams/faults";
import { checksOf } from "@/lib/model/streams/plan";
import { isBounded, limitsOf } from "./bounds";
import { rulesOf, SHORTHAND_NAMES } from "./rules";
import { type Contract, type Expectation, modeOf, type Reconciliation } from "./schema";
import { targetFaults } from "./sections/target";
import { sourceFaults } from "./source-faults";
import { PLAIN_NUMBER } from "./values";

export interface Fault {
  path: PropertyKey[];
  message: string;
}

/** Names the nearest valid name, or all of them when none is near. */
export function suggest(given: string, valid: string[]): string {
  if (valid.length === 0) return "";
  const lower = valid.map((name) => name.toLowerCase());
  const nearest = closest(given.toLowerCase(), lower);
  const isNear = distance(given.toLowerCase(), nearest) <= Math.max(2, given.length / 2);
  if (isNear || valid.length > 24) return ` Did you mean "${valid[lower.indexOf(nearest)]}"?`;
  return ` Use one of: ${valid.join(", ")}.`;
}

/** How a header is matched to a column: "Order ID" is order_id. */
export function columnKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200b\ufeff]+/g, "");
}

function expectationFault(expectation: Expectation): string | undefined {
  const { column, references, measure, query, action, tolerate, failures, outside, where } = expectation;
  const shorthands = SHORTHAND_NAMES.filter((name) => expectation[name] !== undefined && expectation[name] !== false);
  const bounds = limitsOf(expectation);
  const tests: string[] = [
    ...(["condition", "unique", "references", "measure", "query"] as const).filter(
      (name) => expectation[name] !== undefined,
    ),
    ...shorthands.filter((name) => !measure || !bounds.some(([bound]) => bound === name)).slice(0, 1),
  ];
  if (tests.length === 0)
    return "needs a condition, unique, references, measure or query, or a column with a rule such as required";
  if (tests.length > 1) return `has both ${tests[0]} and ${tests[1]}. Give each its own expectation`;
  if (measure && bounds.length === 0) return "needs a min or a max for its measure";
  if (measure && bounds.some(([, limit]) => !PLAIN_NUMBER.test(limit)))
    return "needs numbers for the min and max of a measure";
  if (outside && !measure) return "has outside, which only applies to a measure";
  if (failures && (tolerate || !isBounded(failures)))
    return "needs either tolerate, or failures with a min, max, above or below";
  if (measure && (tolerate || failures)) return "has a measure, which has no rows to tolerate. Widen its min and max";
  if (query && where) return "has a query, so put the where into it";
  if ((measure || query || failures) && action !== "warn" && action !== "fail")
    return `cannot ${action} rows, since it judges the whole table. Use warn or fail`;
  if (references && (!column || (references.column ?? column).length !== column.length))
    return "needs one column here for each column referred to";
  if (!measure && shorthands.length > 0 && column?.length !== 1)
    return `needs the one column that ${shorthands[0]} applies to`;
  return undefined;
}

function reconciliationFault({ measures, by, against }: Reconciliation): string | undefined {
  if (Object.keys(measures).length === 0) return "needs at least one measure";
  for (const [theirs, ours] of [
    [against.measures, measures],
    [against.by, by],
  ] as const) {
    const stray = Object.keys(theirs ?? {}).find((name) => !Object.hasOwn(ours, name));
    if (stray) return `names "${stray}" under against only.${suggest(stray, Object.keys(ours))}`;
  }
  return undefined;
}

function repeated(names: string[], keyOf: (name: string) => string): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(keyOf(name)).size);
}

export function faultOf(contract: Contract): Fault | undefined {
  const faults: Fault[] = [];
  const add = (path: PropertyKey[], message: string | false | undefined): void => {
    if (message) faults.push({ path, message });
  };
  const declared = Object.keys(contract.columns);
  const rules = rulesOf(contract);
  for (const [list, faultIn] of [
    ["expectations", expectationFault],
    ["reconcile", reconciliationFault],
  ] as const) {
    contract[list].forEach((item, index) => {
      const fault = faultIn(item as Expectation & Reconciliation);
      add([list, index], fault && `"${item.name}" ${fault}`);
    });
  }

  for (const { path, message } of sourceFaults(contract)) add(path, message);
  const twin = repeated(declared, columnKey);
  add(["columns", twin ?? ""], twin && `"${twin}" differs from another column only in case or spacing`);
  for (const name of contract.key ?? []) {
    const spelt = declared.find((other) => other !== name && columnKey(other) === columnKey(name));
    add(["key"], spelt && `the key's "${name}" is spelt "${spelt}" under columns`);
  }
  const names = rules.map(({ name }) => name);
  const clash = repeated(names, (name) => name);
  const clashing = contract.expectations.findLastIndex(({ name }) => name === clash);
  add(
    clashing < 0 ? ["reconcile"] : ["expectations", clashing],
    clash && `two checks are named "${clash}". Rename this one`,
  );
  add(
    ["expectations"],
    rules.length > LIMITS.checksPerRun && `a contract can make up to ${LIMITS.checksPerRun} checks`,
  );
  const steps = [...checksOf(contract).map(({ name }) => name), WHOLE_DATASET];
  for (const name of Object.keys(contract.runbook)) {
    add(["runbook", name], !steps.includes(name) && `no check is named "${name}".${suggest(name, steps)}`);
  }
  for (const { path, message } of targetFaults(contract, modeOf(contract))) add(path, message);
  return faults[0] ?? topicFault(contract);
}
