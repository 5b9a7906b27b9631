// The look of a text value: AB-1234 has the pattern AA-9999, and Ada Lovelace has Aa Aa.
import { PROFILE_LIMITS } from "@/lib/model/limits";

/** Their letters and digits fall at random, so each value would have a pattern of its own. */
const NAMED: Record<string, string> = {
  UUID: "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
  hexadecimal: "[0-9a-fA-F]{24,}",
};
const NAMED_TESTS = Object.entries(NAMED).map(([name, source]) => ({ name, test: new RegExp(`^${source}$`) }));
const PROSE = /\p{Ll},? \p{Ll}+,? \p{Ll}+,? \p{L}/u;
const LONGEST = 30;
const CUT = "…";
const CLASSES: Record<string, string> = { A: String.raw`\p{Lu}`, a: String.raw`[\p{Ll}\p{Lo}\p{M}]`, 9: "[0-9]" };

function symbolOf(character: string): string {
  if (character >= "a" && character <= "z") return "a";
  if (character >= "0" && character <= "9") return "9";
  if (character >= "A" && character <= "Z") return "A";
  if (character < "\x80") return character;
  return /\p{Lu}/u.test(character) ? "A" : /[\p{L}\p{M}]/u.test(character) ? "a" : character;
}

export function patternOf(value: string): string {
  const named = value.length >= 24 && NAMED_TESTS.find(({ test }) => test.test(value));
  if (named) return named.name;
  if (value.includes(" ") && PROSE.test(value)) return "prose";
  let [pattern, last, read] = ["", "", 0];
  for (const character of value) {
    if (pattern.length >= LONGEST || ++read > PROFILE_LIMITS.valueLength) return pattern + CUT;
    const symbol = symbolOf(character);
    if (symbol !== "a" || last !== "a") pattern += symbol;
    last = symbol;
  }
  return pattern;
}

/** Without the lengths of its runs, which grow as an id counts up. */
export function loosened(pattern: string): string {
  return pattern.replace(/([A9])\1+/g, "$1");
}

/** A regular expression (RE2) for the pattern of a code. Words and prose have none. */
export function expressionOf(pattern: string): string | undefined {
  if (Object.hasOwn(NAMED, pattern)) return NAMED[pattern];
  if (!/9|AA/.test(pattern) || /[^ -~]/.test(pattern)) return undefined;
  return pattern.replace(/a|A+|9+|[\\^$.|?*+()[\]{}]/g, (run) => {
    const characters = CLASSES[run.charAt(0)];
    if (!characters) return `\\${run}`;
    return characters + (run === "a" ? "+" : run.length > 1 ? `{${run.length}}` : "");
  });
}
