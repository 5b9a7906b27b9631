export type Query = Record<string, string | number | boolean | null | undefined>;

/** Leaves out empty values, so that a default has no trace in the URL. */
export function withQuery(path: string, query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null && value !== "" && value !== false) search.set(name, String(value));
  }
  return search.size > 0 ? `${path}?${search}` : path;
}

export function datasetLink(name: string, query?: Query): string {
  return withQuery(`/datasets/${encodeURIComponent(name)}`, query);
}

export function runLink(dataset: string, id: string, query?: Query): string {
  return datasetLink(dataset, { tab: "runs", run: id, ...query });
}

export function quarantineLink(dataset: string, query?: Query): string {
  return withQuery("/quarantine", { dataset, ...query });
}

export function lineageLink(dataset: string, query?: Query): string {
  return withQuery("/lineage", { dataset, ...query });
}

export function pipelineLink(pipeline: string, query?: Query): string {
  return withQuery("/pipelines", { pipeline, ...query });
}

export function datasetApiPath(name: string, rest = ""): string {
  return `/api/v1/datasets/${encodeURIComponent(name)}${rest}`;
}
