// docs/integrations.md is made from lib/model/integrations. Run this file with `vitest -u` to write it again.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { INTEGRATIONS } from "@/lib/model/integrations/all";

const FENCE = "```";
const INTRODUCTION = `# Integrations

These lines send a tool's results after every run, good or bad, and leave its exit code as it was. If Sluice cannot be
reached, they print that and go on. The Integrations page of the dashboard has them with your server's address filled in.

Put an [ingest token](access.md) in \`SLUICE_TOKEN\`. It can send results, and decides their environment. The shell lines
need curl 7.76 or later and end with \`exit\`, so keep them in a script. Files travel whole, with any row values that the
tool put in them, so use HTTPS. [Importing](importing.md) says what is kept.`;

function section({ name, gives, doc, recipes, notes }) {
  return [
    `## ${name}`,
    `${gives} [Reference](${doc}).`,
    ...recipes.map(
      ({ title, language, lines, tested }) =>
        `${title}:\n\n${FENCE}${language}\n${lines("https://sluice.example.com")}\n${FENCE}\n\n${tested}`,
    ),
    notes.map((note) => `- ${note}`).join("\n"),
  ].join("\n\n");
}

test("the docs have the lines that the page shows", async () => {
  await expect(`${[INTRODUCTION, ...INTEGRATIONS.map(section)].join("\n\n")}\n`).toMatchFileSnapshot(
    "../../docs/integrations.md",
  );
});

test("each tool's reference exists", () => {
  expect(INTEGRATIONS.map(({ doc }) => doc.split("#")[0]).filter((doc) => !existsSync(`docs/${doc}`))).toEqual([]);
});
