// A contract's patterns are RE2. Other engines read \d, \w, \s, \b, the dot and [[:alpha:]] in ways of their own, so
// those are spelt out.
import { SluiceError } from "@/lib/model/errors";

const RANGES: Record<string, string> = {
  d: "0-9",
  w: "0-9A-Za-z_",
  s: String.raw`\t\n\f\r `,
  digit: "0-9",
  word: "0-9A-Za-z_",
  alpha: "A-Za-z",
  alnum: "0-9A-Za-z",
  upper: "A-Z",
  lower: "a-z",
  xdigit: "0-9A-Fa-f",
  space: String.raw`\t-\r `,
  blank: String.raw`\t `,
  punct: String.raw`!-/:-@\[-\`{-~`,
  print: " -~",
  graph: "!-~",
  ascii: String.raw`\u0001-\u007f`,
  cntrl: String.raw`\u0001-\u001f\u007f`,
};

const ESCAPE = String.raw`\\(?:[pPx]\{[^}]*\}|x\w\w|[pP]\w|[\s\S])`;
const IN_CLASS = new RegExp(String.raw`${ESCAPE}|\[:\w+:\]|[\[\]&]`, "gu");
const TOKEN = new RegExp(
  String.raw`\\Q[\s\S]*?(?:\\E|$)|${ESCAPE}|\[\^?\]?(?:\[:\w+:\]|\\[\s\S]|[^\]])*\]|\(\?P?<\w+>|[.$]`,
  "gu",
);
const WORD = `[${RANGES.w}]`;
const BOUNDARY = `(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD})`;

export interface Flavour {
  /** Matches at the very end alone. */
  end: string;
  /** The flags that ignore case in every alphabet. */
  anyCase: string;
  /** Set where \p{L} and its like are unknown. */
  lacksProperties?: string;
}

function escapeIn(token: string, { lacksProperties }: Flavour): string {
  if (/^\\p/i.test(token) && lacksProperties)
    throw new SluiceError("invalid", `${lacksProperties} has no ${token}. List the characters, or use a condition.`);
  if (!token.startsWith("\\x")) return token.replace(/^\\(p)(\w)$/i, "\\$1{$2}");
  const character = String.fromCodePoint(Number.parseInt(token.replace(/[\\x{}]/g, ""), 16));
  return /[!-/:-@[-`{-~]/.test(character) ? `\\${character}` : character;
}

function spellClass(token: string, flavour: Flavour): string {
  const [, head = "", members = ""] = /^(\[\^?)([\s\S]*)\]$/u.exec(token) ?? [];
  const spell = (part: string): string =>
    part.length === 1 ? `\\${part}` : (RANGES[part.replace(/^\\|^\[:|:\]$/g, "")] ?? escapeIn(part, flavour));
  return `${head}${members.replace(IN_CLASS, spell)}]`;
}

/** A pattern that matches the whole of the same texts. */
export function wholePattern(pattern: string, flavour: Flavour): string {
  const [, flags = "", body = ""] = /^(?:\(\?([is]+)\))?([\s\S]*)$/u.exec(pattern) ?? [];
  const fixed: Record<string, string> = {
    ".": flags.includes("s") ? String.raw`(?:[^\n]|\n)` : String.raw`[^\n]`,
    $: flavour.end,
    "\\z": flavour.end,
    "\\b": `(?:${BOUNDARY})`,
    "\\B": `(?!${BOUNDARY})`,
  };
  const spelt = body.replace(TOKEN, (token) => {
    const range = /^\\[dws]$/i.test(token) && RANGES[token.slice(1).toLowerCase()];
    if (range) return `[${/[DWS]/.test(token) ? "^" : ""}${range}]`;
    if (token.startsWith("\\Q")) return token.replace(/^\\Q|\\E$/g, "").replace(/[!-/:-@[-`{-~]/g, "\\$&");
    if (token.startsWith("[")) return spellClass(token, flavour);
    return fixed[token] ?? (token.startsWith("(") ? "(" : escapeIn(token, flavour));
  });
  return `${flags.includes("i") ? flavour.anyCase : ""}\\A(?:${spelt})${flavour.end}`;
}
