// A message may round a value, group its digits, change its date format or cut it short. No search finds all of
// those, so every figure goes, and so does each word that the row has in any form.

export const RULE_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

/** A word, a number, a date or an address, with the marks inside it. */
const TOKEN = /[\p{L}\p{M}\p{N}_]+(?:(?:[@%+'./*-]+|(?<=\d)[,:](?=\d))[\p{L}\p{M}\p{N}_]+)*/gu;
const PART = /[\p{L}\p{M}]+|\p{N}+/gu;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";
const MONTH_BY_FIGURE = new RegExp(String.raw`\b${MONTH}\b\.?(?= [\d…])|(?<=[\d…] )${MONTH}\b`, "gi");
/** What messages are made of. A row's free text has these too, and would otherwise split one reason into many. */
const PLAIN_WORDS = new Set(
  `and are bad been blank but can cannot date does duplicate email empty error expected failed for format found from future got
  greater has have invalid large length less list long match missing more must negative not null number old out positive
  range required short should small such than that the this too type unique unknown valid value was with zero`.split(
    /\s+/,
  ),
);
const SHORTEST = { word: 3, piece: 4, hash: 16 };

export interface QuotedRow {
  spellings: string[];
  columns: string[];
}

/** Without case, accents, spaces or marks. */
function bare(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .toLowerCase();
}

function isFigure(token: string): boolean {
  return (/^\p{N}/u.test(token) && token.length > 1) || token.includes("@");
}

function closeGaps(text: string): string {
  return text.replace(/(?<![-+$€£])[-+$€£]*…(?:[ .*]*…)*/g, "…");
}

/** What is taken out of any reason, whatever its row. A lone digit stays, as in `amount > 0`. */
export function withoutFigures(text: string): string {
  return closeGaps(text.replace(MONTH_BY_FIGURE, "…").replace(TOKEN, (token) => (isFigure(token) ? "…" : token)));
}

/** A rule's name is the same for every row, so only a long number or a code in capitals is taken for a value. */
export function mayHoldValue(name: string): boolean {
  return /\p{N}{4}|\p{Ll}_\p{Lu}/u.test(name);
}

export function withoutValuesInName(name: string, { spellings }: QuotedRow): string {
  return name.replace(/\p{N}{4,}|(?<=\p{Ll}_)\p{Lu}[\p{L}\p{N}]+/gu, (part) =>
    spellings.some((value) => bare(value) === bare(part).replace(/^0+/, "") || bare(value) === bare(part)) ? "…" : part,
  );
}

export function withoutReformatted(text: string, row: QuotedRow): string {
  const namesColumn = (word: string): boolean => row.columns.some((column) => bare(column).includes(word));
  let known: { values: string[]; words: string[] } | undefined;
  function isFromRow(part: string): boolean {
    const word = bare(part).replace(/^0+/, "");
    if (word.length < SHORTEST.word || PLAIN_WORDS.has(word)) return false;
    known ??= {
      values: row.spellings.map(bare),
      words: row.spellings.flatMap((value) => value.match(PART) ?? []).map(bare),
    };
    const isPiece = word.length >= SHORTEST.piece || /^\d/.test(word);
    const isFound = isPiece
      ? known.values.some((value) => value.includes(word))
      : known.words.some((each) => each.startsWith(word));
    return isFound && !namesColumn(word);
  }
  function hide(token: string): string {
    if (token.includes("_") && RULE_NAME.test(token) && !isFromRow(token)) return withoutValuesInName(token, row);
    const isHash = token.length >= SHORTEST.hash && /^[\da-f-]+$/i.test(token);
    return isHash || token.includes("**") || token.match(PART)?.some(isFromRow) ? "…" : token;
  }
  // A list of bare numbers holds the codes of rules.
  if (/^[\d\s,;|[\]{}"']+$/.test(text)) return text;
  return closeGaps(withoutFigures(text).replace(TOKEN, hide));
}
