// A few lines of YAML can nest deeper than the stack, or stand for more than memory holds.
import { type CST, type Document, isAlias, isCollection, isNode, isPair, Lexer, type LineCounter, Parser } from "yaml";
import { formatCount } from "@/lib/model/format";
import { describeBytes, LIMITS } from "@/lib/model/limits";

type Refuse = (offset: number, message: string) => Error;

const TOO_DEEP = `this is nested more than ${LIMITS.yamlDepth} levels deep`;
/** The parser's stack also holds the document and the value being read. */
const BESIDE_COLLECTIONS = 2;

/** Stops at the level that is too deep, before the rest is read. */
export function* tokensWithinDepth(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > LIMITS.yamlDepth + BESIDE_COLLECTIONS) throw refuse(parser.offset - 1, TOO_DEEP);
  }
  yield* parser.end();
}

/** Of a value with its aliases written out. */
interface Extent {
  bytes: number;
  depth: number;
}

export function limitAliases(document: Document, refuse: Refuse): void {
  /** "open" while the anchor's own value is being measured. */
  const anchors = new Map<string, Extent | "open">();
  let [aliases, bytes] = [0, 0];

  function follow(source: string, offset: number, level: number): number {
    const extent = anchors.get(source);
    if (!extent) throw refuse(offset, `no anchor is named "${source}". If the value starts with *, put it in quotes`);
    if (extent === "open") throw refuse(offset, "this alias is inside the value that it stands for");
    if (++aliases > LIMITS.yamlAliases)
      throw refuse(offset, `a contract can have up to ${formatCount(LIMITS.yamlAliases)} aliases`);
    bytes += extent.bytes;
    if (bytes > LIMITS.yamlExpandedBytes)
      throw refuse(offset, `with its aliases written out, it is over ${describeBytes(LIMITS.yamlExpandedBytes)}`);
    if (level + extent.depth > LIMITS.yamlDepth) throw refuse(offset, TOO_DEEP);
    return extent.depth;
  }

  /** Gives the node's depth. */
  function measure(node: unknown, level: number): number {
    if (isPair(node)) return Math.max(measure(node.key, level), measure(node.value, level));
    if (!isNode(node)) return 0;
    const [start = 0, end = 0] = node.range ?? [];
    if (isAlias(node)) return follow(node.source, start, level);
    if (node.anchor) anchors.set(node.anchor, "open");
    const before = bytes;
    let depth = 0;
    if (isCollection(node)) {
      if (level >= LIMITS.yamlDepth) throw refuse(start, TOO_DEEP);
      for (const item of node.items) depth = Math.max(depth, measure(item, level + 1));
      depth += 1;
    } else bytes += end - start;
    // With the comma or line break that parts it from the next.
    bytes += 2;
    if (node.anchor) anchors.set(node.anchor, { bytes: bytes - before, depth });
    return depth;
  }

  measure(document.contents, 0);
}
