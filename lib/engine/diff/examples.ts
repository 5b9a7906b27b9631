// An example travels as one text, so that a plain min() can pick it in the pass that counts.

import type { Cell } from "@/lib/engine/warehouse/warehouse";
import { compareNaturally } from "@/lib/model/collections";
import { storable } from "@/lib/model/fields";
import { DIFF_LIMITS } from "@/lib/model/limits";
import { MASK } from "@/lib/model/masking";
import type { Pair, Plan } from "./plan";
import { textOf } from "./rows";

const SEPARATOR = "\x1f";
const SEPARATOR_PICTURE = "␟";
const { valueLength } = DIFF_LIMITS;

/** A column, and the relation to take it from. */
export type Field = [pair: Pair, row: string];

/** Undefined if every field is masked. */
export function packExample(plan: Plan, fields: Field[]): string | undefined {
  const { quoteText, bytewise } = plan.dialect;
  const separator = quoteText(SEPARATOR);
  const texts = fields.flatMap(([pair, row]) => {
    if (!pair.isShown) return [];
    const text = textOf(plan, pair, row);
    const isShort = Object.values(pair.columns).every(
      ({ kind, declared }) => declared && /number|instant|boolean/.test(kind),
    );
    const safe = isShort
      ? text
      : `replace(substr(${text}, 1, ${valueLength + 1}), ${separator}, ${quoteText(SEPARATOR_PICTURE)})`;
    return `coalesce('=' || ${safe}, '')`;
  });
  return texts.length > 0 ? bytewise(`(${texts.join(` || ${separator} || `)})`) : undefined;
}

export function unpackExample(packed: string, pairs: Pair[]): Cell[] {
  const texts = packed.split(SEPARATOR);
  return pairs.map(({ isShown }) => {
    if (!isShown) return MASK;
    const characters = [...(texts.shift() ?? "")];
    if (characters.shift() === undefined) return null;
    return storable(characters.slice(0, valueLength).join("")) + (characters.length > valueLength ? "…" : "");
  });
}

/** The first few, in the order of their keys. */
export function chooseExamples(plan: Plan, candidates: Cell[], pairs: Pair[]): Cell[][] {
  const packed = candidates.filter((text) => text !== null).sort(compareNaturally);
  return packed.slice(0, plan.examples).map((text) => unpackExample(text, pairs));
}
