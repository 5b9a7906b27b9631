// What Great Expectations and Soda have in common: each looks at a published table, and lists what it found.
import { invalid } from "@/lib/importers/documents";
import { digest, fitName } from "@/lib/importers/foreign-text";
import { batchOf } from "@/lib/importers/format";
import { compareText } from "@/lib/model/collections";
import { storable } from "@/lib/model/fields";
import { counted, formatCount } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Batch, CheckResult, Definition, Run } from "@/lib/model/report";
import { STATUSES, type Status } from "@/lib/model/vocabulary";
import type { Subject } from "./subject";

export interface Audit extends Pick<Run, "at" | "checks" | "total" | "written" | "dataVersion"> {
  subject: Subject;
  /** The suite or scan: "Soda scan nightly". */
  title: string;
  /** Why its results are not the whole story. It stands as an error until the same suite or scan runs cleanly. */
  trouble?: string;
  /** Lists of checks that it gives in full, such as a suite. A check that has left its list is retired. */
  wholeLists: Map<string, string[]>;
}

function definitionsOf({ subject, title, trouble, wholeLists, at }: Audit): Definition[] {
  const dataset = subject.name;
  const listing = (list: string, names: string[]): Definition => ({
    scope: `audit:${digest(JSON.stringify([dataset, title, list]))}`,
    at,
    completeSince: at,
    checks: names.map((name) => ({ dataset, name })),
  });
  return [
    ...(subject.shortName ? [{ at, datasets: [subject] }] : []),
    ...Array.from(wholeLists, ([list, names]) => listing(`checks ${list}`, names)),
    listing("trouble", trouble ? [fitName(title)] : []),
  ];
}

function runOf({ subject, title, trouble, at, total, written, dataVersion, ...audit }: Audit): Run {
  if (audit.checks.length > LIMITS.checksPerRun) {
    throw invalid("", `${subject.name} has over ${formatCount(LIMITS.checksPerRun)} checks in one run`);
  }
  const troubles: CheckResult[] = trouble ? [{ name: fitName(title), status: "error", message: trouble }] : [];
  const checks = [...audit.checks, ...troubles].sort((a, b) => compareText(a.name, b.name));
  const content = { at, mode: "audit", total, written, dataVersion, checks } as const;
  // Neither tool gives a run an id. One made from the content is the same however the run was saved.
  return {
    dataset: subject.name,
    id: `${storable(title.slice(0, 100))} ${digest(JSON.stringify(content)).slice(0, 10)}`,
    ...content,
  };
}

export function batchOfAudits(audits: Audit[]): Batch {
  return batchOf({ runs: audits.map(runOf), definitions: audits.flatMap(definitionsOf) });
}

const WORDS: Record<Status, string> = {
  pass: "passed",
  warn: "warned",
  fail: "failed",
  error: "could not be evaluated",
  skipped: "skipped",
};

/** Accounts for every result, and says where a tool could not do its work. */
export function describeAudits(audits: Audit[]): string[] {
  const statuses = audits.flatMap(({ checks }) => checks.map(({ status }) => status));
  const counts = STATUSES.flatMap((status) => {
    const count = statuses.filter((each) => each === status).length;
    return count > 0 ? `${formatCount(count)} ${WORDS[status]}` : [];
  });
  const troubled = audits.filter(({ trouble }) => trouble);
  const [first] = troubled;
  return [
    ...(counts.length > 0 ? [`${counted(statuses.length, "result")}: ${counts.join(", ")}.`] : []),
    ...(first ? [`${first.trouble} ${counted(troubled.length, "run")} ended in error.`] : []),
  ];
}
