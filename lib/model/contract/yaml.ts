// YAML text to plain values, and from a place among those values back to its line.
import {
  Composer,
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  visit,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { SluiceError, shortened, withoutStacks } from "@/lib/model/errors";
import type { Fault } from "./faults";
import { limitAliases, tokensWithinDepth } from "./yaml-limits";

export interface YamlFile {
  value: unknown;
  /** The message as a sentence, after the file's name and the line. */
  locate(fault: Fault): string;
}

const COMPARED_WITH_DATA = new Set(["allowed", "forbidden", "nulls", "validValues", "missingValues"]);
const ALWAYS_TEXT = new Set(["name", "condition", "where", "pattern"]);

/** YAML would read 01 as 1, round 9007199254740993 and turn TRUE into true. */
function keepSpelling(document: Document): void {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number") node.value = node.source;
    },
    Pair(_, { key, value }) {
      const name = isScalar(key) ? String(key.value) : "";
      if (!COMPARED_WITH_DATA.has(name) && !ALWAYS_TEXT.has(name)) return;
      for (const node of isSeq(value) ? value.items : [value])
        if (isScalar(node) && typeof node.value === "boolean") node.value = node.source;
    },
  });
}

/** The parser's own search compares every key with every other, which takes minutes on a large map. */
function repeatedKey(document: Document): { offset: number; name: string } | undefined {
  let found: ReturnType<typeof repeatedKey>;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      const key = items.map((pair) => pair.key).find((key) => isScalar(key) && seen.size === seen.add(key.value).size);
      if (isScalar(key)) found ??= { offset: key.range?.[0] ?? 0, name: String(key.value) };
    },
  });
  return found;
}

const pairsByKey = new WeakMap<YAMLMap, Map<PropertyKey, Pair>>();

/** Through an index, since every key of a large map may have a remark. */
function pairIn(map: YAMLMap, name: PropertyKey): Pair | undefined {
  if (!pairsByKey.has(map))
    pairsByKey.set(map, new Map(map.items.map((pair) => [isScalar(pair.key) ? String(pair.key.value) : "", pair])));
  return pairsByKey.get(map)?.get(name);
}

function offsetOf(document: Document | undefined, path: PropertyKey[]): number {
  let node: unknown = document?.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? pairIn(node, step) : undefined;
    node = pair ? pair.value : isSeq(node) ? node.items[Number(step)] : undefined;
    const marker = pair?.key ?? node;
    offset = (isNode(marker) ? marker.range?.[0] : undefined) ?? offset;
  }
  return offset;
}

function describeSyntax({ code, message }: YAMLError, text: string): string {
  if (/^```/m.test(text)) return "not valid YAML. Remove the ``` lines around it";
  if (/(^|:) *\u00a0/m.test(text))
    return "not valid YAML. It has no-break spaces, as text copied from a page does. Retype them as spaces";
  if (code === "TAB_AS_INDENT") return "this line is indented with a tab, which YAML forbids. Use spaces";
  const needsQuotes =
    /flow|compact mappings|Unexpected (scalar|alias)|reserved character|directive indicator|Alias cannot/i.test(
      message,
    );
  return `not valid YAML: ${message}${needsQuotes ? ". If a value holds : , { [ or starts with a symbol, put all of it in quotes" : ""}`;
}

export function readYaml(given: string, name: string): YamlFile {
  // YAML counts a lone CR as a line break, but the parser does not.
  const text = given.replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  const sentence = (offset: number, message: string): string =>
    `${name}:${Math.max(1, lineCounter.linePos(offset).line)}: ${shortened(message)}${/[.?]$/.test(message) ? "" : "."}`;
  const refuse = (offset: number, message: string): SluiceError =>
    new SluiceError("invalid", sentence(offset, message));
  try {
    const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: "error" });
    const all = withoutStacks(() => [...composer.compose(tokensWithinDepth(text, lineCounter, refuse))]);
    const [broken] = all.flatMap(({ errors }) => errors);
    if (broken) throw refuse(broken.pos[0], describeSyntax(broken, text));
    const [document, second] = all.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
    if (second) throw refuse(second.range[0], "a second document starts here. Keep one contract in each file");
    if (document) keepSpelling(document);
    if (document) limitAliases(document, refuse);
    const twice = document && repeatedKey(document);
    if (twice) throw refuse(twice.offset, `"${twice.name}" is given twice`);
    return {
      value: document?.toJS({ maxAliasCount: -1 }),
      locate: ({ path, message }) => sentence(offsetOf(document, path), message),
    };
  } catch (error) {
    throw error instanceof SluiceError ? error : refuse(0, `not valid YAML: ${(error as Error).message}`);
  }
}
