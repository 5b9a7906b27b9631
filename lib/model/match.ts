import { normaliseName } from "./names";

const SEPARATOR = /[^\p{L}\p{N}]/u;

/** A query's words, spelt as names are, so that a name pasted with its quotes is found. */
export function wordsOf(query: string): string[] {
  return [...new Set(query.split(/\s+/).map(normaliseName))].filter(Boolean);
}

export function hasEveryWord(text: string, words: string[]): boolean {
  const lower = text.toLowerCase();
  return words.every((word) => lower.includes(word));
}

/** Whether each word is in a thing's name or its owner's. */
export function isCalled({ name, owner }: { name: string; owner: string | null }, words: string[]): boolean {
  return words.every((word) => name.toLowerCase().includes(word) || owner?.toLowerCase().includes(word));
}

/** How well a word matches lower-case text: 0 when absent, and most when it is the whole name or its last part. */
export function scoreWord(text: string, word: string): number {
  if (!text.includes(word)) return 0;
  const at = text.lastIndexOf(word);
  if (text === word) return 10;
  const endsText = at + word.length === text.length;
  const startsPart = at === 0 || text[at - 1] === ".";
  if (startsPart && endsText) return 9;
  if (startsPart && !text.includes(".", at + word.length)) return 6;
  return text.startsWith(word) || SEPARATOR.test(text[at - 1] ?? "") ? 4 : 2;
}

/** Every word must occur in the text or its context, and at least one in the text. Otherwise the score is 0. */
export function scoreMatch(text: string, context: string, words: string[]): number {
  let own = 0;
  let borrowed = 0;
  for (const word of words) {
    const score = scoreWord(text, word);
    if (score > 0) own += score;
    else if (words.length > 1 && context.includes(word)) borrowed++;
    else return 0;
  }
  return own > 0 ? own + borrowed : 0;
}
