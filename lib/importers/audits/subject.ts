import { invalid } from "@/lib/importers/documents";
import { fitName } from "@/lib/importers/foreign-text";
import { formatList } from "@/lib/model/format";
import { normaliseName } from "@/lib/model/names";
import type { DeclaredDataset } from "@/lib/model/report";

/** The dataset that a tool looked at. */
export type Subject = Pick<DeclaredDataset, "name" | "shortName">;

/** A bare name carries its data source, since `orders` in two of them is two tables. The first keeps the short name. */
export function subjectOf(parts: (string | undefined)[], dataSource: string | undefined): Subject | undefined {
  const name = fitName(normaliseName(parts.filter(Boolean).join(".")));
  if (name === "") return undefined;
  if (name.includes(".") || !dataSource) return { name };
  return { name: fitName(normaliseName(`${name}@${dataSource}`)), shortName: name };
}

export function refuseOneNameForMany(names: string[]): Error {
  return invalid("", `it is about ${formatList(names)}, so --dataset cannot stand for them all. Leave it out`);
}
