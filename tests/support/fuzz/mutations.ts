// Damage to a file: to the values that it holds, or to its bytes.
import { parse as parseCsv } from "csv-parse/sync";
import { stringify as writeCsv } from "csv-stringify/sync";
import fc from "fast-check";
import { parse as parseYaml, stringify as writeYaml } from "yaml";

/** Long enough that work which grows with its square does not end in time. */
const LONG = 150_000;

const ODD_VALUES = [
  ...[null, true, false, 0, -1, 1.5, 7, 1e15, 2 ** 53, 1e308, [], {}, [null], [[]], [{}], ["a", "a"], { a: {} }],
  ...["", " ", "0", "-1", "1e999", "NaN", "null", "\0", "\ud800", "a\nb", "İß𝒳", ".", "..", "``", '""', "a.b.c.d"],
  ...["__proto__", "constructor", "toString", "'; --", "{", "[", "(", "%", "\\", "*", "{delivery}", "x".repeat(1000)],
  ...["0000-00-00", "1969-12-31T23:59:59Z", "2025-02-30T00:00:00Z", "9999-12-31T23:59:59Z", "2025-03-01T24:61:00+99"],
  ...["999999999999999", "99999999999999999999d", "0s", "200%", "decimal(99,99)", "FAILED", "COMPLETED", "error"],
];
const ODD_KEYS = ["__proto__", "constructor", "toString", "length", "", " ", "\0", "<<", "a.b"];
const REPEATED = [..." 0a._-\"'`\\/,;([{\n\t", "a.", "a ", "1,", "0.", '\\"', "a_", "/*", "--", "${"];
const TOKENS = [
  ...['"', ",", ";", ":", "{", "}", "[", "]", "\\", "\n", "\r", "\t", " ", "\0", "\ufeff", "\\u0000", "\\ud800"],
  ...["null", "NaN", "-", "1e999", "#", "- ", "? ", "&a ", "*a", "<<: ", "!!binary ", "!!set ", "|\n", "---\n"],
];

/** A place, or one of a list. Unbiased, since the ends of a file are no likelier to matter. */
const pick = fc.noBias(fc.nat(1_000_000));
const run = fc.record({ text: fc.constantFrom(...REPEATED), times: fc.constantFrom(3, 70, 600, 5000, LONG) });
const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), at: pick, ...fields });

const valueStep = fc.oneof(
  { weight: 6, arbitrary: step("replace", { value: fc.constantFrom(...ODD_VALUES) }) },
  { weight: 3, arbitrary: step("stretch", { offset: pick, run }) },
  { weight: 2, arbitrary: step("remove") },
  { weight: 2, arbitrary: step("borrow", { from: pick }) },
  step("repeat", { times: fc.constantFrom(1, 2, 40) }),
  step("rename", { key: fc.constantFrom(...ODD_KEYS) }),
  step("nest", { depth: fc.constantFrom(1, 2, 60, 600) }),
);
const byteStep = fc.oneof(
  step("flip", { bit: fc.nat(7) }),
  step("insert", { token: fc.constantFrom(...TOKENS) }),
  step("flood", { run }),
  step("erase", { length: fc.integer({ min: 1, max: 40 }) }),
  step("echo", { length: fc.integer({ min: 1, max: 400 }) }),
  step("cut"),
);

const few = (steps) => fc.array(steps, { minLength: 1, maxLength: 3 });
export const valueDamage = few(valueStep);
export const byteDamage = few(byteStep);

const isContainer = (value) => typeof value === "object" && value !== null;

/** JSON held in a string, as exports give nested columns. */
class Embedded {
  constructor(readonly inner) {}
  toJSON = () => JSON.stringify(this.inner);
}

function opened(value) {
  if (typeof value !== "string" || !/^[[{]/.test(value)) return value;
  try {
    return new Embedded(JSON.parse(value));
  } catch {
    return value;
  }
}

function slotsIn(parent, slots = []) {
  for (const key of parent instanceof Embedded ? ["inner"] : Object.keys(parent)) {
    slots.push({ parent, key });
    if (isContainer(parent[key])) slotsIn(parent[key], slots);
  }
  return slots;
}

const copy = (value) => (value === undefined ? null : JSON.parse(JSON.stringify(value)));

function changeValue(root, change) {
  const slots = slotsIn(root);
  if (slots.length === 0) return;
  const { parent, key } = slots[change.at % slots.length];
  const value = parent[key];
  const isItem = Array.isArray(parent);
  if (change.kind === "replace") parent[key] = copy(change.value);
  else if (change.kind === "stretch") {
    const text = isContainer(value) ? "" : String(value);
    const offset = change.offset % (text.length + 1);
    parent[key] = text.slice(0, offset) + change.run.text.repeat(change.run.times) + text.slice(offset);
  } else if (change.kind === "borrow") {
    // From a namesake, so that a row's value never becomes a name.
    const namesakes = slots.filter((slot) => !isItem && slot.key === key);
    if (namesakes.length > 0) parent[key] = copy(namesakes[change.from % namesakes.length].parent[key]);
  } else if (change.kind === "nest") for (let level = 0; level < change.depth; level++) parent[key] = [parent[key]];
  else if (change.kind === "repeat" && isItem)
    parent.splice(Number(key), 0, ...Array.from({ length: change.times }, () => copy(value)));
  else if (isItem) parent.splice(Number(key), 1);
  else {
    delete parent[key];
    if (change.kind === "rename")
      Object.defineProperty(parent, change.key, { value, enumerable: true, writable: true, configurable: true });
  }
}

const asCell = (cell) => (isContainer(cell) ? JSON.stringify(cell instanceof Embedded ? cell.inner : cell) : cell);
const readJson = (text) => JSON.parse(text.replace(/\bNaN\b/g, "null"), (_, value) => opened(value));
const PRINTED_JSON = /(?<=: )(?=\{\n)(?<=ValidationResultIdentifier::.*)(\{\n[\s\S]*?\n\})/;
const SYNTAXES = {
  json: [readJson, JSON.stringify],
  ndjson: [
    (text) => text.trim().split("\n").map(readJson),
    (rows) => rows.map((row) => JSON.stringify(row)).join("\n"),
  ],
  csv: [
    (text) => parseCsv(text).map((cells) => cells.map(opened)),
    (rows) => writeCsv(rows.map((cells) => [cells].flat().map(asCell))),
  ],
  // A printed checkpoint, whose odd pieces are validations as indented JSON.
  txt: [
    (text) => text.split(PRINTED_JSON).map((piece, index) => (index % 2 ? readJson(piece) : piece)),
    (pieces) => pieces.map((piece) => (isContainer(piece) ? JSON.stringify(piece, null, 2) : piece)).join(""),
  ],
  yml: [
    (text) => parseYaml(text, { merge: true }),
    (value) => writeYaml(value, { lineWidth: 0, collectionStyle: "flow" }),
  ],
};

/** The file stays well formed in the syntax that its name ends with. */
export function withValuesChanged({ name, text }, changes): string {
  const [read, write] = SYNTAXES[name.split(".").at(-1)];
  const root = read(text);
  for (const change of changes) changeValue(root, change);
  return write(root);
}

function changeBytes(bytes, change) {
  const at = change.at % (bytes.length + 1);
  const spliced = (middle, skip = 0) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(middle), bytes.subarray(at + skip)]);
  if (change.kind === "flip") return spliced([bytes[at] ^ (1 << change.bit)], 1);
  if (change.kind === "insert") return spliced(change.token);
  if (change.kind === "flood") return spliced(change.run.text.repeat(change.run.times));
  if (change.kind === "echo") return spliced(bytes.subarray(at, at + change.length));
  return spliced("", change.kind === "erase" ? change.length : bytes.length);
}

export function withBytesChanged(content, changes): Buffer {
  return changes.reduce(changeBytes, Buffer.from(content));
}
