import type { Entry } from "./entry";
import { columnNamed, findTable, physicalNameOf, splitReference } from "./names";
import type { ExpectationInput } from "./quality";
import type { Scope } from "./query";
import { sourceOf } from "./tables";

/** A foreign key can be checked when a server says where the other table's data is. */
export function referenceOf(relationship: Entry, { root, table, column }: Scope): ExpectationInput[] {
  const targets = relationship.get("to").texts();
  const theirs = targets.map(splitReference);
  const ours = column
    ? [column]
    : relationship
        .get("from")
        .texts()
        .map((from) => columnNamed(table, splitReference(from).column));
  const skip = (why: string): [] =>
    relationship.skip(`the relationship to ${targets.join(" and ") || "nothing"} ${why}`) ?? [];
  const other = findTable(root, theirs[0]?.table ?? "");
  if (!other || theirs.some((each) => each.table !== theirs[0]?.table))
    return skip("leads to no one table of this contract");
  if (ours.length !== theirs.length) return skip("needs as many columns in from as in to");
  const source = sourceOf(root, other);
  const isOwnData = other.value !== table.value && JSON.stringify(source) === JSON.stringify(sourceOf(root, table));
  if (!source || isOwnData) return skip(`needs a local or DuckDB server that says where ${physicalNameOf(other)} is`);
  const references = { ...source, column: theirs.map((each) => columnNamed(other, each.column)) };
  return [{ name: `${ours.join("_")}_reference`, column: ours, references, action: "fail" }];
}
