// Looked at before JSON is parsed: code that walks a deep value overflows the stack, and parsing one fills the heap.
import { LIMITS } from "./limits";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x22, 0x5c, 0x5b, 0x5d, 0x7b, 0x7d];

export const TOO_DEEP = `nested more than ${LIMITS.jsonDepth} levels deep`;

/** Settles nearly every record at the speed of a search. */
function hasFewBrackets(text: string): boolean {
  let count = 0;
  for (const bracket of "{[")
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1))
      if (++count > LIMITS.jsonDepth) return false;
  return true;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/** The first limit that some JSON text passes: its depth, or the number of its objects and lists. */
export function nestingFault(text: string, mostContainers = Infinity): "depth" | "containers" | undefined {
  if (text.length <= LIMITS.jsonDepth || hasFewBrackets(text)) return undefined;
  let [depth, containers] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++depth > LIMITS.jsonDepth) return "depth";
      if (++containers > mostContainers) return "containers";
    }
  }
  return undefined;
}
