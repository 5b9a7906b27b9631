import { Document } from "yaml";

/** On one line, quoted where YAML needs it. Quoting as for YAML 1.1 keeps NO a country in other tools too. */
export function inline(value: unknown): string {
  const options = {
    collectionStyle: "flow",
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
    directives: false,
  } as const;
  const text = new Document([value], { version: "1.1" }).toString({ ...options, flowCollectionPadding: true });
  // Only a string with a line break in it takes several lines, and JSON is YAML too.
  return text.trim().includes("\n") ? JSON.stringify(value) : text.trim().slice(2, -2);
}
