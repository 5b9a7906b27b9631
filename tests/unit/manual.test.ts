// The manual names what exists, and what exists is in the manual.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { parseContract } from "@/lib/model/contract/parse";
import { Contract } from "@/lib/model/contract/schema";
import { EXAMPLES, example, PAGES } from "../support/manual";

const MANUAL = PAGES.map(({ text }) => text).join("\n");
const withoutExamples = (text) => text.replace(/^```.*?^```/gms, "");
const matches = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1] ?? match[0]);

/** Each line of an example, and each span of code in the prose. */
const CODE = [
  ...EXAMPLES.flatMap(({ code }) => code.replaceAll("\\\n", " ").split("\n")),
  ...matches(withoutExamples(MANUAL), /`([^`\n]+)`/g),
];

const program = new Command();
for (const file of readdirSync("cli/usage")) {
  const declared = await import(`@/cli/usage/${file.replace(/\.ts$/, "")}.ts`);
  for (const [name, declare] of Object.entries(declared)) if (name.startsWith("declare")) declare(program);
}
const commandsOf = (command, words = []) =>
  command.commands.length === 0
    ? [{ name: words.join(" "), flags: command.options.filter(({ hidden }) => !hidden).map(({ long }) => long) }]
    : command.commands.flatMap((child) => commandsOf(child, [...words, child.name()]));
const COMMANDS = commandsOf(program);

test("every link leads to a file, and to a heading in it", () => {
  const anchorsOf = (path) =>
    matches(withoutExamples(readFileSync(path, "utf8")), /^#+ (.*)/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = PAGES.flatMap(({ path, text }) =>
    matches(withoutExamples(text), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => ({ path, link })),
  );
  const broken = links.filter(({ path, link }) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(path), file) : path;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  const [readme, ...others] = PAGES;
  expect(others.map(({ path }) => path).filter((path) => !readme.text.includes(`(${path})`))).toEqual([]);
});

test("every command that the manual shows exists, with its options", () => {
  const typed = CODE.flatMap((line) =>
    matches(line, /(?:^|[\s("])(?<!-u |-U |exec )sluice (?:-- )?([a-z][^|#;&)"]*)/g),
  );
  const wrong = typed.filter((line) => {
    const words = `${line.trim()} `;
    const command = COMMANDS.find(({ name }) => words.startsWith(`${name} `) || `${name} `.startsWith(words));
    return !command || matches(line, /(?<= )--[a-z-]+/g).some((flag) => ![...command.flags, "--help"].includes(flag));
  });
  expect(typed.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

test("every command and option is in the manual", () => {
  const names = COMMANDS.flatMap(({ name, flags }) => [`sluice ${name}`, ...flags]);
  expect(names.filter((name) => !new RegExp(`${name}(?![\\w-])`).test(MANUAL))).toEqual([]);
});

test("the manual and the source name the same settings", () => {
  const search = ["grep", "-Eoh", "SLUICE_[A-Z_]*[A-Z]\\b", "--", "app", "cli", "lib", "compose.yaml"];
  const inSource = new Set(execFileSync("git", search, { encoding: "utf8" }).trim().split("\n"));
  const inManual = new Set(matches(MANUAL, /SLUICE_[A-Z_]*[A-Z]\b/g));
  const onlyIn = (one, other) =>
    [...one].filter((name) => !other.has(name) && !/^SLUICE_(CONNECTION|TEST)_/.test(name));
  expect({ source: onlyIn(inSource, inManual), manual: onlyIn(inManual, inSource) }).toEqual({
    source: [],
    manual: [],
  });
});

test("every API call that the manual names exists", () => {
  const calls = CODE.flatMap((line) => matches(line, /(?:(?:GET|POST|PATCH|DELETE) )?\/api\/v1\/[\w{}<>$./-]+/g));
  const patterns = ENDPOINTS.map(({ method, path }) => {
    const anyValue = path.replace(/\{\w+\}/g, "[^/]+");
    return new RegExp(`^(${method} )?(/api/v1)?${anyValue}$`);
  });
  expect(calls.length).toBeGreaterThan(50);
  expect(calls.filter((call) => !call.endsWith("$1") && !patterns.some((pattern) => pattern.test(call)))).toEqual([]);
});

const PARTS_OF_CONTRACTS = EXAMPLES.filter(
  ({ language, code }) =>
    language === "yaml" && /^\w+(?=:)/m.exec(code)?.[0] in Contract.toJSONSchema({ io: "input" }).properties,
);

const { dataset, source, reconcile } = parse(example("yaml", "maxDropRate"));

test.each(PARTS_OF_CONTRACTS)("the contract in $path is valid", ({ code }) => {
  // A key that is shown twice has two forms.
  const keys = parse(code, { uniqueKeys: false });
  const text = stringify(keys.dataset ? keys : { dataset, source, reconcile: keys.source ? [] : reconcile, ...keys });
  expect(() => parseContract(text, { name: "orders.yml" })).not.toThrow();
});
