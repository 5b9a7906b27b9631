/** SQL text with `?` for each value. Values never become part of the text. */
export interface Statement {
  readonly text: string;
  readonly values: readonly Value[];
}

type Value = string | number | boolean | null;

/** Writes a statement. An interpolated statement is inlined, and anything else is bound. */
export function sql(strings: TemplateStringsArray, ...parts: (Statement | Value)[]): Statement {
  let text = strings[0] ?? "";
  const values: Value[] = [];
  parts.forEach((part, index) => {
    if (part !== null && typeof part === "object") {
      text += part.text;
      values.push(...part.values);
    } else {
      text += "?";
      values.push(part);
    }
    text += strings[index + 1];
  });
  return { text, values };
}

/** For text written in the source only, never for input. */
export function literal(text: string): Statement {
  return { text, values: [] };
}

export const NOTHING = literal("");
