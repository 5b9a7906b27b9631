import { Document, visit } from "yaml";

/** On one line, quoted where YAML needs it. Quoting as for YAML 1.1 keeps NO a country in other tools too. */
export function inline(value: unknown): string {
  const options = {
    collectionStyle: "flow",
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
    directives: false,
  } as const;
  const document = new Document([value], { version: "1.1" });
  visit(document, {
    Scalar(_, scalar) {
      // In any other style a line break takes several lines.
      if (String(scalar.value).includes("\n")) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ ...options, flowCollectionPadding: true })
    .trim()
    .slice(2, -2);
}
