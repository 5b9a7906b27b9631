// Nearly every message is a plain JSON object with the keys of the one before. One regular expression proves that in a
// fraction of the time that DuckDB takes to validate a line and list its keys. It takes less than DuckDB does and never
// more, so what it turns down is only looked at more closely.

const SPACE = "[ \\t]*";
const HEX = "[\\da-fA-F]";
const ESCAPE = String.raw`\\(?:["\\/bfnrt]|u(?![dD][89a-fA-F])${HEX}{4}|u[dD][89abAB]${HEX}{2}\\u[dD][c-fC-F]${HEX}{2})`;
const PLAIN = String.raw`[^"\\\x00-\x1f]*`;
const STRING = `"${PLAIN}(?:${ESCAPE}${PLAIN})*"`;
const SCALAR = String.raw`${STRING}|-?(?:0|[1-9]\d{0,40})(?:\.\d+)?(?:[eE][+-]?\d\d?)?|null|true|false`;
/** Before a value: it is no decimal with more digits than a double holds. */
const IS_SHORT = String.raw`(?!-?(?=\d+\.)[\d.]{17})`;
const DEPTH = 4;

function listOf(open: string, item: string, close: string): string {
  return `\\${open}${SPACE}(?:${item}${SPACE}(?:,${SPACE}(?![\\${close} \\t])|(?=\\${close})))*\\${close}`;
}

function anyValue(depth: number): string {
  if (depth === 0) return `(?:${SCALAR})`;
  const inner = anyValue(depth - 1);
  return `(?:${SCALAR}|${listOf("{", `${STRING}${SPACE}:${SPACE}${inner}`, "}")}|${listOf("[", inner, "]")})`;
}

/** Each member is a key with its colon. It matches at `lastIndex`, in text read as Latin-1, through the line feed. */
function objectOf(members: string[]): RegExp {
  return new RegExp(
    `${SPACE}${listOf("{", `(?:${members.join("|") || "(?!)"})${anyValue(DEPTH)}`, "}")}${SPACE}\\n`,
    "y",
  );
}

const COLON = `${SPACE}:${SPACE}(?![ \\t])`;

export const ANY_OBJECT = objectOf([STRING + COLON]);

/** Objects with none but these keys, where the `exact` ones hold no long decimal. */
export function objectWith(exact: string[], others: string[]): RegExp {
  const literal = (key: string): string =>
    Buffer.from(JSON.stringify(key))
      .toString("latin1")
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const member = (keys: string[], guard: string): string[] =>
    keys.length > 0 ? [`(?:${keys.map(literal).join("|")})${COLON}${guard}`] : [];
  return objectOf([...member(exact, IS_SHORT), ...member(others, "")]);
}
