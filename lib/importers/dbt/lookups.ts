import { digest } from "@/lib/importers/foreign-text";
import type { CheckTraits } from "@/lib/model/report";

// Results name only a node's unique_id, so a manifest leaves behind what they will need. One project can be built
// into several targets, so nodes are kept per scope, and two kinds of key lead from results to their scope.

/** The check that a node's result becomes on one table. */
export interface Subject {
  dataset: string;
  /** The name of the model or source. */
  flow: string;
  check: CheckTraits;
}

export interface NodeLookup {
  project: string;
  subjects: Subject[];
  /** The relation that a model, seed or snapshot builds. */
  relation?: string;
  /** The tables that a test's SQL names, without quotes: those that its target builds, unless it tests sources. */
  reads?: string[];
  /** It checks nothing that its target builds. */
  isOnSources?: boolean;
  /** Below its threshold, a test may report 0 failures whatever it found. */
  hasThreshold?: boolean;
  /** A generic test's type, such as `unique`. */
  testType?: string;
  /** Its adapter names no statement, and the rows that it reports are the whole table's. */
  countsWholeTable?: boolean;
}

export const lookupKey = {
  node: (scope: string, uniqueId: string): string => `dbt-node:${digest(`${scope}\n${uniqueId}`)}`,
  scopeOfInvocation: (invocation: string): string => `dbt-invocation:${digest(invocation)}`,
  scopesOfPackage: (uniqueId: string): string => `dbt-package-scopes:${digest(uniqueId.split(".")[1] ?? "")}`,
};

/** `model`, `test`, `exposure` and so on. */
export function resourceType(uniqueId: string): string {
  return uniqueId.split(".", 1)[0] ?? "";
}

export function isBuilt(uniqueId: string): boolean {
  return /^(model|seed|snapshot)\./.test(uniqueId);
}
