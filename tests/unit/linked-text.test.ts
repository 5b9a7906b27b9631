import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { LinkedText } from "@/components/ui/linked-text";

const render = (text) => renderToStaticMarkup(createElement(LinkedText, { text }));

test.each([
  ["See https://wiki.example.com/orders?a=1#b.", ["https://wiki.example.com/orders?a=1#b"]],
  ["(http://one.example), then <https://two.example/x>", ["http://one.example", "https://two.example/x"]],
  ["javascript:alert(1) file:///etc/passwd https://", []],
])("%s", (text, addresses) => {
  expect(Array.from(render(text).matchAll(/href="([^"]*)"/g), ([, href]) => href)).toEqual(addresses);
});

test("markup stays text", () => {
  expect(render("<b>Ask</b> sales")).toBe("&lt;b&gt;Ask&lt;/b&gt; sales");
});
