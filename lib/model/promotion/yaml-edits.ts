// Small changes to YAML text. Writing a parsed document out again would lose its alignment and spacing, so these
// splice the text at the parser's positions. Whoever uses one must parse the result to see that it means what was meant.
import { isAlias, isMap, isNode, isScalar, isSeq, Lexer, type Node, type Pair, parseDocument, Scalar } from "yaml";

export type Path = (string | number)[];

/** Every scalar stays text, as it was spelt. */
export function rootOf(text: string): Node | null {
  return parseDocument(text, { schema: "failsafe", uniqueKeys: false }).contents;
}

export function pairIn(map: unknown, key: string | number): Pair | undefined {
  return isMap(map) ? map.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
}

export function nodeAt(text: string, path: Path): unknown {
  return path.reduce<unknown>(
    (node, step) => (isSeq(node) ? node.items[Number(step)] : pairIn(node, step)?.value),
    rootOf(text),
  );
}

function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

/** Just past its last character. A block's own range runs on over blank lines and comments. */
function endOf(text: string, node: unknown): number {
  if (isMap(node) && !node.flow) return endOf(text, node.items.at(-1)?.value ?? node.items.at(-1)?.key);
  if (isSeq(node) && !node.flow) return endOf(text, node.items.at(-1));
  return text.slice(0, (isNode(node) && node.range?.[1]) || 0).trimEnd().length;
}

function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf("\n") + 1;
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

function marginAt(text: string, offset: number): string {
  return " ".repeat(offset - lineStart(text, offset));
}

function splice(text: string, from: number, to: number, insert: string): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  return text.slice(0, from) + insert.replaceAll("\n", lineBreak) + text.slice(to);
}

function insert(text: string, offset: number, addition: string): string {
  return splice(text, offset, offset, addition);
}

/** In the quotes of its neighbour, so that a JSON file stays JSON. */
function spelt(word: string, neighbour: unknown): string {
  const type = isScalar(neighbour) ? neighbour.type : undefined;
  const quote = type === Scalar.QUOTE_DOUBLE ? '"' : type === Scalar.QUOTE_SINGLE ? "'" : "";
  return quote + word + quote;
}

export function replaceValue(text: string, value: unknown, word: string): string {
  return splice(text, startOf(value), endOf(text, value), spelt(word, value));
}

function addPair(text: string, map: unknown, key: string, value: (firstKey: unknown) => string): string {
  if (!isMap(map)) return text;
  const [first, last] = [map.items[0], map.items.at(-1)];
  const pair = `${spelt(key, first?.key)}: ${value(first?.key)}`.replace(": \n", ":\n");
  const margin = marginAt(text, startOf(first?.key));
  if (!last) return insert(text, startOf(map) + 1, ` ${pair} `);
  const end = endOf(text, last.value ?? last.key);
  if (!map.flow) return insert(text, lineEnd(text, end), `\n${pair}`.replaceAll("\n", `\n${margin}`));
  const isSpread = lineStart(text, startOf(map)) !== lineStart(text, startOf(first?.key));
  return insert(text, end, `,${isSpread ? `\n${margin}` : " "}${pair}`);
}

/** Sets a key of the map at `path` to a plain word. A map that the root lacks is added. */
export function setWord(text: string, path: Path, key: string, word: string): string {
  const map = nodeAt(text, path);
  if (isAlias(map)) return splice(text, startOf(map), endOf(text, map), `{ <<: *${map.source}, ${key}: ${word} }`);
  if (map === undefined && path.length === 1)
    return addPair(text, rootOf(text), String(path[0]), (like) => `{ ${spelt(key, like)}: ${spelt(word, like)} }`);
  const pair = pairIn(map, key);
  return pair ? replaceValue(text, pair.value, word) : addPair(text, map, key, (like) => spelt(word, like));
}

/** Gives the text without the key, and the comments that went with it. */
export function removeKey(text: string, path: Path, key: string): { text: string; comments: string[] } {
  const map = nodeAt(text, path);
  const pair = pairIn(map, key);
  if (!isMap(map) || !pair) return { text, comments: [] };
  const position = map.items.indexOf(pair);
  const [before, after] = [map.items[position - 1], map.items[position + 1]];
  let [from, to] = [startOf(pair.key), endOf(text, pair.value)];
  if (!map.flow) [from, to] = [text.slice(0, lineStart(text, from)).replace(/\r?\n$/, "").length, lineEnd(text, to)];
  else if (after) to = startOf(after.key);
  else if (before) from = endOf(text, before.value);
  const comments = [...new Lexer().lex(text.slice(from, to))].filter((token) => token.startsWith("#"));
  return { text: splice(text, from, to, ""), comments };
}

/** Adds an item to one of the root's lists, which is made if there is none. `write` gives it as a flow or a block. */
export function appendItem(text: string, key: string, write: (flow: boolean) => string, comments: string[]): string {
  const root = rootOf(text);
  const pair = pairIn(root, key);
  const list = pair?.value;
  const lines = (margin: string, flow: boolean): string =>
    [...comments, `- ${write(flow).replaceAll("\n", `\n${margin}  `)}`].map((line) => `\n${margin}${line}`).join("");
  if (!pair) return addPair(text, root, key, () => (isMap(root) && root.flow ? `[${write(true)}]` : lines("  ", true)));
  if (!isSeq(list))
    return insert(text, lineEnd(text, startOf(pair.key)), lines(`${marginAt(text, startOf(pair.key))}  `, true));
  const last = list.items.at(-1);
  if (!list.flow) {
    const margin = marginAt(text, startOf(list));
    return insert(text, lineEnd(text, endOf(text, last)), lines(margin, !isMap(last) || Boolean(last.flow)));
  }
  const added = last
    ? insert(text, endOf(text, last), `, ${write(true)}`)
    : insert(text, startOf(list) + 1, write(true));
  return insert(added, lineStart(text, startOf(pair.key)), comments.map((comment) => `${comment}\n`).join(""));
}
