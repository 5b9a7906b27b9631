// Anyone may see a reason, so one like "no such user: ann@example.com" loses what it quotes of its row.
import { tryJson } from "@/lib/importers/documents";
import type { RowValues } from "@/lib/model/masking";
import { NO_REASON, type Reasons, readReasons } from "./reasons";
import { mayHoldValue, RULE_NAME, withoutReformatted, withoutValuesInName } from "./reformatted-values";

const WORD = /[\p{L}\p{N}_]/u;
const SHORTEST_VALUE = 3;

/** A message may quote a value trimmed, a number without its last zeros, or one field of a struct. */
function spellingsOf(value: unknown): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(spellingsOf);
  if (typeof value !== "string" && typeof value !== "number") return [];
  const text = String(value).trim();
  if (/^[[{]/.test(text)) return [text, ...spellingsOf(tryJson(text))];
  return /^-?\d+\.\d*0$/.test(text) ? [text, String(Number(text))] : [text];
}

/** Lower case of the same length, which İ's own is not. */
function fold(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase();
}

function without(text: string, value: string): string {
  let [kept, end] = ["", 0];
  for (const piece of fold(text).split(fold(value)).slice(0, -1)) {
    const [start, next] = [end + piece.length, end + piece.length + value.length];
    const isInWord = WORD.test(text[start - 1] ?? "") || WORD.test(text[next] ?? "");
    kept += isInWord ? text.slice(end, next) : `${text.slice(end, start)}…`;
    end = next;
  }
  return kept + text.slice(end);
}

/** Gives the very same names when they quote nothing. `cell` is what they were read from. */
export function withoutValues(cell: unknown, { names, text }: Reasons, values: RowValues): string[] {
  const areNames = names.every((name) => RULE_NAME.test(name));
  if (areNames && !names.some(mayHoldValue)) return names;
  const lower = fold(text);
  // Another column may repeat a reason. What follows a comma may be the rest of a message instead.
  const isReason = (value: string): boolean =>
    value === text || (names.includes(value) && !text.includes(`, ${value}`));
  const spellings = spellingsOf(values).filter(
    (value) =>
      value.length >= SHORTEST_VALUE && !isReason(value) && !NO_REASON.test(value) && !Object.hasOwn(values, value),
  );
  const quoted = spellings.filter((value) => lower.includes(fold(value))).sort((a, b) => b.length - a.length);
  const row = { spellings, columns: Object.keys(values) };
  const hide = (reason: string): string =>
    areNames ? withoutValuesInName(reason, row) : withoutReformatted(quoted.reduce(without, reason), row);
  return hide(text) === text ? names : readReasons(cell, hide).names;
}
