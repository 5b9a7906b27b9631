import { uniqueBy } from "@/lib/importers/collections";
import { sentenceWithClass } from "@/lib/importers/foreign-text";
import type { CheckResult, Report, Run, SourceEvent } from "@/lib/model/report";
import type { Status, UpdateState } from "@/lib/model/vocabulary";
import { worstByName } from "./checks";
import { latest, RunDatasets } from "./datasets";
import { definitionsOf } from "./definition";
import { EVENT_TYPES, type LineageFact } from "./facts";

const ENDINGS: Partial<Record<string, { status: Status; state: UpdateState }>> = {
  COMPLETE: { status: "pass", state: "completed" },
  ABORT: { status: "skipped", state: "canceled" },
  FAIL: { status: "fail", state: "failed" },
};

function stage({ type = "OTHER" }: LineageFact): number {
  return EVENT_TYPES.indexOf(type);
}

/** All that is known of one OpenLineage run. */
export function foldLineageRun(events: SourceEvent<LineageFact>[], runId: string): Report {
  const facts = events.map(({ fact }) => fact).sort((a, b) => a.at - b.at || stage(a) - stage(b));
  // A COMPLETE that follows a FAIL of the same run does not undo it.
  const end = facts.findLast(({ type }) => type === "FAIL") ?? facts.findLast(({ type = "" }) => ENDINGS[type]);
  const ending = ENDINGS[end?.type ?? ""];
  const { at: newest = 0, job = "" } = facts.at(-1) ?? {};
  const parent = facts.findLast((fact) => fact.parent)?.parent;
  const pipeline = parent?.job ?? job;
  const update = parent?.run ?? runId;
  const errorClass = facts.findLast((fact) => fact.errorClass)?.errorClass;
  const message = ending?.status === "fail" ? sentenceWithClass("The job failed", errorClass) : undefined;

  const datasets = new RunDatasets(facts);
  const hasOutputs = facts.some((fact) => fact.outputs.length > 0);
  const tests = facts.flatMap((fact) => fact.tests ?? []);
  const runs = datasets.list().flatMap((dataset): Run[] => {
    const isLoad = dataset.isOutput && !latest(dataset, "dropped");
    const build: CheckResult[] =
      isLoad && ending ? [{ name: "build", kind: "build", status: ending.status, message }] : [];
    const isTested = hasOutputs ? isLoad : dataset.isInput;
    const reported = [...(isTested ? tests : []), ...dataset.mentions.flatMap((mention) => mention.checks ?? [])];
    const checks = worstByName([...build, ...uniqueBy(reported, (check) => check.name)]);
    const written = isLoad ? latest(dataset, "written") : undefined;
    const total = latest(dataset, "total");
    if (checks.length === 0 && (written ?? total) === undefined) return [];
    const mode = isLoad ? "load" : "audit";
    return [
      {
        dataset: dataset.name,
        id: runId,
        at: end?.at ?? newest,
        mode,
        pipeline,
        update,
        flow: job,
        written,
        total,
        checks,
      },
    ];
  });
  return {
    runs,
    // A step does not know how the whole ended, so only the outermost run speaks for the update.
    updates: update === runId ? [{ pipeline, update, at: newest, state: ending?.state ?? "running", message }] : [],
    definitions: definitionsOf(facts, datasets, end !== undefined),
  };
}
