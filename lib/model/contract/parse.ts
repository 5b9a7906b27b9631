import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { type Fault, faultOf, suggest } from "./faults";
import { Contract } from "./schema";

export interface ParsedContract {
  contract: Contract;
  /** What a contract of another standard promises that Sluice cannot check. */
  unenforced: string[];
}

export interface ParseOptions {
  /** The file's name, for messages. */
  name: string;
  /** Which table is meant, in a contract of another standard that describes several. */
  table?: string;
}

const EXACT_KEYS = new Set([
  "allowed",
  "min",
  "max",
  "nulls",
  "tolerate",
  "maxDropRate",
  "name",
  "condition",
  "where",
  "pattern",
]);

/** YAML would read 01 as 1, and round 9007199254740993. Values that are compared with data keep their spelling. */
function keepSpelling(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !EXACT_KEYS.has(String(key.value))) return;
      for (const node of isSeq(value) ? value.items : [value]) {
        if (isScalar(node) && node.value !== null && typeof node.value !== "string") node.value = node.source;
      }
    },
  });
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = pair ? pair.value : isSeq(node) ? node.items[Number(step)] : undefined;
    const marker = pair?.key ?? node;
    offset = (isNode(marker) ? marker.range?.[0] : undefined) ?? offset;
  }
  return offset;
}

function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  if (schema instanceof z.ZodPipe) return keysAt(schema.in, path);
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
  if (issue.input === undefined && issue.code !== "custom") return { path, message: `"${subject}" is required` };
  if (issue.code === "invalid_value") {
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

/** Gives the contract, or what is wrong with it. */
export function validateContract(input: unknown): Contract | Fault {
  // Compiling a schema costs more than it saves on one small document.
  const parsed = Contract.safeParse(input, { reportInput: true, jitless: true });
  if (parsed.success) return faultOf(parsed.data) ?? parsed.data;
  const { issues } = parsed.error;
  // In YAML's { } form a comma ends the value, and the rest of it then looks like keys.
  const cut = issues.find((issue) => issue.code === "unrecognized_keys" && issue.keys.some((key) => /[()']/.test(key)));
  if (cut) return { path: cut.path, message: "a value inside { } holds a comma. Put that value in double quotes" };
  // A misspelt key is the cause of the missing one beside it.
  return wordIssue(issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue));
}

/** Reads a contract's text. A fault is named with its line. */
export function parseContract(text: string, { name }: ParseOptions): ParsedContract {
  if (text.length > LIMITS.contractBytes) {
    throw new SluiceError("too_large", `${name}: a contract can be up to ${describeBytes(LIMITS.contractBytes)}.`);
  }
  const lineCounter = new LineCounter();
  const refuse = (offset: number, message: string): SluiceError =>
    new SluiceError(
      "invalid",
      `${name}:${lineCounter.linePos(offset).line}: ${message}${/[.?]$/.test(message) ? "" : "."}`,
    );
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const [broken] = document.errors;
  if (broken) throw refuse(broken.pos[0], `not valid YAML: ${broken.message}`);
  let input: unknown;
  try {
    keepSpelling(document);
    input = document.toJS();
  } catch (error) {
    throw refuse(0, `not valid YAML: ${(error as Error).message}`);
  }
  const result = validateContract(input ?? {});
  if ("dataset" in result) return { contract: result, unenforced: [] };
  throw refuse(offsetOf(document, result.path), result.message);
}
