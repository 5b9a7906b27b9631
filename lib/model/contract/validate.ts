// From the schema's complaints to one fault, in a person's words.
import * as z from "zod";
import { type Fault, faultOf, suggest } from "./faults";
import { Contract } from "./schema";

function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  if (schema instanceof z.ZodPipe) return keysAt(schema.in instanceof z.ZodTransform ? schema.out : schema.in, path);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return keysAt((schema as z.ZodOptional).unwrap(), path);
  return path.length === 0 ? Object.keys(schema.shape) : keysAt(schema.shape[String(path[0])], path.slice(1));
}

const SHAPES: Record<string, string> = {
  object: "a map of keys",
  record: "a map of keys",
  array: "a list",
  string: "text",
  boolean: "true or false",
};

function wordIssue(issue: z.core.$ZodIssue): Fault {
  const { path } = issue;
  const subject = String(path.findLast((step) => typeof step === "string") ?? "the contract");
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] ?? "";
    return { path: [...path, key], message: `unknown key "${key}".${suggest(key, keysAt(Contract, path))}` };
  }
  if (issue.code === "invalid_key") {
    const fault = subject.trim() === "" ? "is empty" : `cannot be used: ${issue.issues[0]?.message}`;
    return { path, message: `a name under ${String(path.at(-2))} ${fault}` };
  }
  if (issue.input === undefined && issue.code !== "custom") return { path, message: `"${subject}" is required` };
  if (issue.input === null) return { path, message: `"${subject}" has no value. Give it one, or remove it` };
  if (issue.code === "invalid_value") {
    if (typeof issue.input === "object")
      return { path, message: `${subject} must be one of: ${issue.values.join(", ")}` };
    return {
      path,
      message: `unknown ${subject} "${issue.input}".${suggest(String(issue.input), issue.values.map(String))}`,
    };
  }
  if (issue.code !== "invalid_type" || !issue.message.startsWith("Invalid input"))
    return { path, message: `${subject}: ${issue.message}` };
  const example =
    path.length === 2 && path[0] === "columns"
      ? ", like { type: text }"
      : subject === "source"
        ? ", like { path: orders.csv }"
        : "";
  return { path, message: `${subject} must be ${SHAPES[issue.expected] ?? issue.expected}${example}` };
}

/** In YAML's { } form a comma ends the value, and the rest of it then looks like keys without values. */
function isCutAtComma(issue: z.core.$ZodIssue): boolean {
  if (issue.code !== "unrecognized_keys" || issue.path.length === 0) return false;
  return issue.keys.some((key) => issue.input?.[key] === null);
}

const MAY_BE_EMPTY = new Set(["owner", "description", "columns", "expectations", "reconcile", "runbook"]);

/** A section whose lines are all commented out is an empty one. */
function withoutEmptySections(input: unknown): unknown {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([key, value]) => value !== null || !MAY_BE_EMPTY.has(key)));
}

/** Gives the contract, or what is wrong with it. */
export function validateContract(input: unknown): Contract | Fault {
  // Zod would leave it out in silence, and its rules with it.
  if (Object.hasOwn(Object(Object(input).columns), "__proto__")) {
    return { path: ["columns"], message: '__proto__ cannot be declared. Write "proto", which matches that header' };
  }
  // Compiling a schema costs more than it saves on one small document.
  const parsed = Contract.safeParse(withoutEmptySections(input), { reportInput: true, jitless: true });
  if (parsed.success) return faultOf(parsed.data) ?? parsed.data;
  const { issues } = parsed.error;
  const cut = issues.find(isCutAtComma);
  if (cut) return { path: cut.path, message: "a value inside { } holds a comma. Put that value in double quotes" };
  // A misspelt key is the cause of the missing one beside it.
  return wordIssue(issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue));
}
