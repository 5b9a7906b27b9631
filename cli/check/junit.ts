import type { CheckResult, Run } from "@/lib/model/report";
import { isoTime } from "@/lib/model/time";

/** XML cannot hold most control characters, even as references. */
function escaped(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, children: string[] = []): string {
  const start = `<${name}${Object.entries(attributes)
    .map(([key, value]) => ` ${key}="${escaped(String(value))}"`)
    .join("")}`;
  return children.length === 0 ? `${start}/>` : `${start}>\n${children.join("\n").replace(/^/gm, "  ")}\n</${name}>`;
}

/** A warning passes, with its message as output. So does an error in a rule that only warns, as in the exit code. */
function tagOf({ status, action }: CheckResult): "failure" | "error" | "skipped" | undefined {
  if (status === "error") return action === "warn" ? undefined : "error";
  return status === "fail" ? "failure" : status === "skipped" ? "skipped" : undefined;
}

function totalsOf(checks: CheckResult[]): Record<string, number> {
  const count = (tag: string): number => checks.filter((check) => tagOf(check) === tag).length;
  return { tests: checks.length, failures: count("failure"), errors: count("error"), skipped: count("skipped") };
}

export function toJunit(runs: Run[]): string {
  const suites = runs.map(({ dataset, delivery, at, checks }) => {
    const suite = delivery === undefined ? dataset : `${dataset} (${delivery})`;
    const cases = checks.map((check) => {
      const { name, status, message = "" } = check;
      const tag = tagOf(check);
      const output = status === "pass" ? [] : [`<system-out>${escaped(`${status}: ${message}`)}</system-out>`];
      return element("testcase", { classname: suite, name }, tag ? [element(tag, { message })] : output);
    });
    return element("testsuite", { name: suite, ...totalsOf(checks), timestamp: isoTime(at).slice(0, 19) }, cases);
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totalsOf(runs.flatMap(({ checks }) => checks)), suites)}\n`;
}
