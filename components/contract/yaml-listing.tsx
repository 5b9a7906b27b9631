import type { ReactNode } from "react";
import { CST, Lexer } from "yaml";

/** A longer text is set plain, since an element for each line and key would slow the page. */
const LONGEST_MARKED = 20_000;
/** The lexer adds these to steer its parser. They are not in the text. */
const SIGNALS: string[] = [CST.DOCUMENT, CST.SCALAR, CST.FLOW_END];

/** Each line keeps its line break, so that the element's text is the file's. */
function markedLines(text: string): ReactNode[][] {
  const tokens = [...new Lexer().lex(text)];
  const lines: ReactNode[][] = [];
  let line: ReactNode[] = [];
  for (const [index, token] of tokens.entries()) {
    if (SIGNALS.includes(token)) continue;
    const isComment = token.startsWith("#") && tokens[index - 1] !== CST.SCALAR;
    const Mark = isComment ? "i" : tokens[index + 1] === ":" && "b";
    for (const piece of token.split(/(?<=\n)/)) {
      if (Mark) line.push(<Mark key={index}>{piece}</Mark>);
      else line.push(typeof line.at(-1) === "string" ? line.pop() + piece : piece);
      if (!piece.endsWith("\n")) continue;
      lines.push(line);
      line = [];
    }
  }
  return line.length > 0 ? [...lines, line] : lines;
}

/** With line numbers, which a contract's error messages give. */
export function YamlListing({ id, text }: { id: string; text: string }): ReactNode {
  return (
    <pre id={id} className="listing">
      {text.length > LONGEST_MARKED ? text : markedLines(text).map((line, index) => <span key={index}>{line}</span>)}
    </pre>
  );
}
