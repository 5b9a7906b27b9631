import { columnKey } from "@/lib/model/contract/faults";
import { columnsOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import type { Part, Profile } from "./schema";

/** The columns whose values may leave the machine that a contract runs on. */
export function clearedBy(contract: Contract): Set<string> {
  const kept = contract.quarantine.keep?.map(columnKey);
  const names = [...columnsOf(contract)].flatMap(([name, { pii }]) => (pii ? [] : name));
  return new Set(names.filter((name) => kept?.includes(columnKey(name)) ?? true));
}

export function maskPart<Each extends Part>(part: Each, cleared: ReadonlySet<string>): Each {
  const columns = part.columns.map((column) => (cleared.has(column.name) ? column : { ...column, values: undefined }));
  return { ...part, columns };
}

/** Leaves only the counts of a column that is not cleared. Segments by such a column would name its values. */
export function maskProfile<Each extends Profile>(profile: Each, cleared: ReadonlySet<string>): Each {
  const { segments } = profile;
  const items = segments?.items.map((segment) => maskPart(segment, cleared));
  return {
    ...maskPart(profile, cleared),
    segments: segments && cleared.has(segments.by) ? { ...segments, items } : undefined,
  };
}
