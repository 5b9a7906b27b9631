import type { PageFilter } from "@/lib/model/views/quarantine-page";

/** With `all`, every row that matches is selected, and `ids` are the exceptions. */
export interface Selection {
  all: boolean;
  ids: ReadonlySet<number>;
}

export const NO_ROWS: Selection = { all: false, ids: new Set() };
export const ALL_ROWS: Selection = { all: true, ids: new Set() };

export function isEmpty({ all, ids }: Selection): boolean {
  return !all && ids.size === 0;
}

export function isSelected({ all, ids }: Selection, id: number): boolean {
  return all !== ids.has(id);
}

export function withRows({ all, ids }: Selection, rows: { id: number }[], selected: boolean): Selection {
  const next = new Set(ids);
  for (const { id } of rows) {
    if (selected === all) next.delete(id);
    else next.add(id);
  }
  return { all, ids: next };
}

export function sizeOf({ all, ids }: Selection, total: number | null): number | null {
  if (!all) return ids.size;
  return total === null ? null : Math.max(0, total - ids.size);
}

export function filterFor({ all, ids }: Selection, matching: PageFilter): PageFilter {
  if (!all) return { ids: [...ids] };
  return ids.size > 0 ? { ...matching, except: [...ids] } : matching;
}
