// A quarantine table's reasons, however its export has spelt them.
import { isObject } from "@/lib/importers/documents";
import { fitName } from "@/lib/importers/foreign-text";
import { SluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import type { RowValues } from "@/lib/model/masking";
import { REASON_KEYS } from "@/lib/model/quarantine/table-rows";

export interface Reasons {
  names: string[];
  /** DQX puts these beside each reason. */
  run?: string;
  time?: string;
}

const NO_REASON = /^(null|none|nan|n\/a|)$/i;
/** As Spark, Python, NumPy and PostgreSQL print a list. */
const PRINTED_LIST = /^(?:\[(.*)\]|\{(.*)\}|(?:WrappedArray|ArraySeq|List)\((.*)\))$/s;
const QUOTED_ITEM = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,][^,]*)/g;

function unreadable(cause: string): SluiceError {
  return new SluiceError("invalid", cause);
}

function split(text: string): string[] {
  const list = PRINTED_LIST.exec(text);
  // Prose has commas, so they part reasons only where nothing else does.
  if (!list) return text.split(/[;|\n]/.test(text) ? /[;|\n]/ : ",");
  const items = list[1] ?? list[2] ?? list[3] ?? "";
  // Nothing tells a name from the message after it, which quotes the row.
  if (/^\s*([{[]|Row\()/.test(items))
    throw unreadable("holds structs that were printed as text, or JSON that was cut off. Export it with to_json(...)");
  return Array.from(
    items.matchAll(QUOTED_ITEM),
    ([, single, double, bare]) => bare ?? (single ?? double ?? "").replace(/\\(.)/g, "$1"),
  );
}

function gather(cell: unknown, found: Reasons): void {
  if (Array.isArray(cell)) for (const item of cell) gather(item, found);
  else if (isObject(cell)) {
    const name = REASON_KEYS.map((key) => cell[key]).find((value) => typeof value === "string");
    // A map from each rule to its message, or to whether it was broken.
    if (name === undefined)
      found.names.push(...Object.keys(cell).filter((rule) => cell[rule] != null && cell[rule] !== false));
    else found.names.push(name);
    if (name !== undefined && typeof cell.run_id === "string") found.run ??= cell.run_id;
    if (name !== undefined && typeof cell.run_time === "string") found.time ??= cell.run_time;
  } else if (typeof cell === "boolean") throw unreadable("holds true or false, and not the names of rules");
  else if (cell != null) found.names.push(String(cell));
}

function parsed(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : split(text);
  } catch {
    return split(text);
  }
}

/** Throws a cause that follows the column's name. */
export function readReasons(cell: unknown): Reasons {
  const found: Reasons = { names: [] };
  gather(typeof cell === "string" ? parsed(cell.trim()) : cell, found);
  const names = found.names.map((name) => fitName(storable(name.trim()))).filter((name) => !NO_REASON.test(name));
  return { ...found, names: [...new Set(names)] };
}

const RULE_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const WORD = /[\p{L}\p{N}_]/u;
const SHORTEST_VALUE = 3;

function without(reason: string, value: string): string {
  const pieces = reason.split(value);
  return pieces.reduce((text, piece) => {
    const isInWord = WORD.test(text.at(-1) ?? "") || WORD.test(piece[0] ?? "");
    return text + (isInWord ? value : "…") + piece;
  });
}

/** Anyone may see a reason, so one like "no such user: ann@example.com" loses what it quotes of its row. */
export function withoutValues(reasons: string[], values: RowValues): string[] {
  if (reasons.every((reason) => RULE_NAME.test(reason))) return reasons;
  const quoted = Object.values(values)
    .filter((value): value is string => value !== null && value.length >= SHORTEST_VALUE)
    .filter((value) => reasons.some((reason) => reason !== value && reason.includes(value)))
    .sort((a, b) => b.length - a.length);
  return quoted.length === 0 ? reasons : [...new Set(reasons.map((reason) => quoted.reduce(without, reason)))];
}
