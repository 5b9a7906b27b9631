// A quarantine table's reasons, however its export has spelt them.
import { isObject, tryJson } from "@/lib/importers/documents";
import { fitName } from "@/lib/importers/foreign-text";
import { SluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import { REASON_KEYS } from "@/lib/model/quarantine/table-rows";

export interface Reasons {
  names: string[];
  /** What the names were taken from, before it was parted or shortened. */
  text: string;
  /** DQX puts these beside each reason. */
  run?: string;
  time?: string;
}

export const NO_REASON = /^(null|none|nan|n\/a|)$/i;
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

function gather(cell: unknown, found: Omit<Reasons, "text">): void {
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

/** Throws a cause that follows the column's name. `hide` takes values out, before a comma in one can part it. */
export function readReasons(cell: unknown, hide = (text: string): string => text): Reasons {
  const found: Omit<Reasons, "text"> = { names: [] };
  const written = typeof cell === "string" ? cell.trim() : undefined;
  const json = written === undefined ? cell : /^[[{]/.test(written) ? tryJson(written) : undefined;
  const delimited = json === undefined ? written : undefined;
  gather(delimited === undefined ? json : split(hide(delimited)), found);
  const names = found.names.map((name) => fitName(storable(hide(name).trim()))).filter((name) => !NO_REASON.test(name));
  return { ...found, names: [...new Set(names)], text: delimited ?? found.names.join("; ") };
}
