export type Labels = Record<string, string>;

/** One metric with all its series. A null value is left out, since Prometheus has no "unknown" and 0 would be a claim. */
export interface Family {
  /** After `sluice_`. One that ends in `_total` is a counter, and any other a gauge. */
  name: string;
  help: string;
  series: { labels: Labels; value: number | null }[];
}

/** Gives a maker of families that have one series for each item. */
export function familiesOver<Item>(
  items: readonly Item[],
  labelsOf: (item: Item) => Labels,
): (name: string, help: string, measure: (item: Item) => number | null) => Family {
  const labelled = items.map((item) => ({ item, labels: labelsOf(item) }));
  return (name, help, measure) => ({
    name,
    help,
    series: labelled.map(({ item, labels }) => ({ labels, value: measure(item) })),
  });
}

export function single(name: string, help: string, value: number | null): Family {
  return { name, help, series: [{ labels: {}, value }] };
}

export function inSeconds(ms: number | null): number | null {
  return ms === null ? null : Math.floor(ms / 1000);
}
