// What `sluice init` and a profile's suggestions both go by, to tell a rule from a coincidence.
import { type PersonalKind, personalKindOf, wordsOfName } from "@/lib/model/personal";

export const MOST_ALLOWED = 12;
export const LONGEST_ALLOWED = 40;
const ROWS_FOR_EACH_ALLOWED = 3;
const IDENTIFIER = /(\b(id|uuid|guid|key|code|number|no|sku|ref|reference|email)|^\w+id)$/;
/** Words that only happen to end in "id". */
const NOT_IDS = /^(\w*paid|\w*valid|\w*bid|void|grid|hybrid|liquid|fluid|acid|humid|android|aid|mid|solid)$/;

/** Whether a column's name says that its values tell things apart, and are no amounts. */
export function isIdentifierName(name: string): boolean {
  const words = wordsOfName(name);
  return IDENTIFIER.test(words) && !NOT_IDS.test(words);
}

/** A code such as a country's has a fixed set of values. An id's set grows. */
export function isIdName(name: string): boolean {
  return isIdentifierName(name) && /(id|\bkey)$/.test(wordsOfName(name));
}

/** Whether all of a column's values, from this many rows, look like the whole of a fixed set. */
export function isFixedSet(values: string[], filled: number): boolean {
  const isFew = values.length > 1 && values.length <= MOST_ALLOWED && filled >= values.length * ROWS_FOR_EACH_ALLOWED;
  return isFew && values.every((value) => value.length <= LONGEST_ALLOWED);
}

/** For values that would be written into a contract, where one personal value is too many. */
export function personalKindOfSet(name: string, values: string[]): PersonalKind | undefined {
  const kinds = values.map((each) => personalKindOf(name, [each]));
  return kinds.find((kind) => kind && kind !== "names") ?? personalKindOf(name, values);
}
