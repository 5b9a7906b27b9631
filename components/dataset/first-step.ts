import { counted } from "@/lib/model/format";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { isOverLimit } from "@/lib/model/ledger";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { RunView } from "@/lib/model/views/runs";
import type { DatasetLinks } from "./links";

export interface Step {
  label: string;
  href: string;
}

/** Where to look first. Takes the runs newest first. */
export function firstStep(dataset: DatasetView, runs: RunView[], links: DatasetLinks): Step | undefined {
  if (dataset.health !== "unhealthy" && dataset.health !== "unknown") return undefined;
  const load = runs.find(({ mode }) => mode === "load");
  if (load?.stopped) return { label: "See what stopped the load", href: links.run(load.id) };

  const [source] = dataset.upstream.first;
  if (source) return { label: `Start upstream, with ${source.name}`, href: links.dataset(source.name) };

  const [worst] = dataset.checks;
  if (worst?.status === "fail") return { label: `See when ${worst.name} began to fail`, href: links.check(worst.name) };
  if (dataset.faults.some(({ type }) => type === "incomplete"))
    return { label: "See the rows against their usual range", href: "#monitors" };

  if (load && isOverLimit(dataset.dropRate, dataset.dropLimit ?? DEFAULT_DROP_LIMIT)) {
    const cause = load.checks.find(({ action }) => action !== "warn");
    return cause?.action === "quarantine" && cause.failed && dataset.pending > 0
      ? {
          label: `Review the ${counted(cause.failed, "row")} that broke ${cause.name}`,
          href: links.queue({ reason: cause.name, run: load.id }),
        }
      : { label: "See what the last load removed", href: links.run(load.id) };
  }
  if (worst?.status === "error") return { label: `See why ${worst.name} could not run`, href: links.check(worst.name) };

  const [last] = runs;
  if (last?.pipeline) return { label: `Check that ${last.pipeline} still runs`, href: links.pipeline(last.pipeline) };
  return last && { label: "See its last run", href: links.run(last.id) };
}
