// The manual's pages, and the examples in them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./server";

const inDocs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", "examples/orders/README.md", ...inDocs.map((name) => `docs/${name}`)].map(
  (path) => ({
    path,
    text: readFileSync(join(ROOT, path), "utf8"),
  }),
);

export const EXAMPLES = PAGES.flatMap(({ path, text }) =>
  Array.from(text.matchAll(/^```(\w+)\n(.*?)^```/gms), ([, language, code]) => ({ path, language, code })),
);

/** The one example in a language that holds these words. */
export function example(language, words) {
  const found = EXAMPLES.filter((each) => each.language === language && each.code.includes(words));
  if (found.length !== 1) throw new Error(`${found.length} of the manual's ${language} examples hold "${words}".`);
  return found[0].code;
}
