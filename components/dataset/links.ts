import { datasetLink, lineageLink, pipelineLink, type Query, quarantineLink, withQuery } from "@/lib/model/links";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";

export interface DatasetLinks {
  /** This page, in the same range. */
  page(changes?: Query): string;
  /** This page as it is, with these changes. */
  here(changes: Query): string;
  run(id: string): string;
  day(day: string): string;
  check(name: string): string;
  contract(version?: string): string;
  queue(filter?: Query): string;
  lineage(): string;
  dataset(name: string): string;
  pipeline(name: string): string;
  owner(name: string): string;
}

export function linksOf(key: string, query: DatasetPageQuery): DatasetLinks {
  const { environment, range, from, to } = query;
  const page = (changes?: Query): string => datasetLink(key, { environment, range, from, to, ...changes });
  return {
    page,
    here: (changes) => datasetLink(key, { ...query, ...changes }),
    run: (run) => page({ tab: "runs", run }),
    day: (day) => page({ tab: "runs", day }),
    check: (check) => page({ check }),
    contract: (version) => page({ tab: "contract", version }),
    queue: (filter) => quarantineLink(key, { environment, ...filter }),
    lineage: () => lineageLink(key, { environment }),
    dataset: (name) => datasetLink(name, { environment }),
    pipeline: (name) => pipelineLink(name, { environment }),
    owner: (owner) => withQuery("/datasets", { environment, owner }),
  };
}
