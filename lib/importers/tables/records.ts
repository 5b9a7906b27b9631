// The records of an exported table, with every value as it was written.
import { type CsvLayout, parseCsv, refuseJoinedRows } from "@/lib/importers/csv";
import { exportRows } from "@/lib/importers/databricks/rows";
import { invalid, isObject, type JsonDocument, type JsonObject } from "@/lib/importers/documents";
import { parseDigits, stepInto } from "@/lib/importers/quarantined-values";
import { drain } from "@/lib/model/collections";
import { storable } from "@/lib/model/fields";

/** A number that JavaScript would spell differently, or text that looks like one. */
const RESPELT = /[:,[]\s*(?:-0|-?(?:[\d.]{16,}|0\.0{6}\d*|\d+\.\d*0|[\d.]+[eE][+-]?\d+))\s*[,}\]]/;

export interface ExportedRecord {
  value: JsonObject;
  place: string;
  /** The same record with each number as its source text, where that differs. */
  twin(): unknown;
}

export function* recordsOf(documents: Iterable<JsonDocument>, notes: Set<string>): Generator<ExportedRecord> {
  for (const document of documents) {
    const { text = "" } = document;
    let twins: unknown;
    let position = 0;
    for (const { value, place } of exportRows([document], notes)) {
      if (!isObject(value)) throw invalid(place, "a row must be an object");
      const path = Array.isArray(document.value) ? [position++] : [];
      const twin = (): unknown => {
        twins ??= RESPELT.test(text) && parseDigits(text);
        return twins ? stepInto(twins, ...path) : undefined;
      };
      yield { value, place, twin };
    }
  }
}

function namesOf(header: string[], place: string): string[] {
  const names = header.map((heading) => storable(heading.trim()));
  const seen = new Set<string>();
  const twin = names.find((name) => name !== "" && seen.size === seen.add(name).size);
  if (twin) throw invalid(place, `two columns are named "${twin}"`);
  return names.slice(0, names.findLastIndex(Boolean) + 1);
}

/** The first document has the header's columns and no values. It is not a row. */
export const HEADER = "the header";

export function readCsvTable(text: string, layout: CsvLayout): JsonDocument[] {
  // Spaces are part of a value, unless the header shows that one follows every delimiter.
  const [[, ...headings] = []] = parseCsv(text, layout, { to: 1, relax_quotes: true });
  const ltrim = headings.every((heading) => heading.startsWith(" "));
  const records = parseCsv(text, layout, { ltrim });
  const header = records.shift() ?? [];
  const names = namesOf(header, `line ${layout.line}`);
  // A notebook's download writes null for no value, and so has no empty cell.
  const noValue = records.some((cells) => cells.some((cell, index) => cell === "" && names[index])) ? "" : "null";
  const blank: JsonObject = Object.fromEntries(names.filter(Boolean).map((name) => [name, null]));
  const documents: JsonDocument[] = [{ value: blank, place: HEADER }];
  for (const cells of drain(records)) {
    // The header, which comes again where two exports were joined.
    if (cells[0] === header[0] && cells.every((cell, index) => cell === header[index])) continue;
    const place = `row ${documents.length}`;
    refuseJoinedRows(cells, layout, header.length, place);
    if (cells.slice(header.length).some(Boolean))
      throw invalid(place, "the row has more cells than the header. Is a list of reasons not in quotes?");
    if (cells.length < names.length)
      throw invalid(place, "the row has fewer cells than the header. Was the file cut off?");
    const value = { ...blank };
    for (const [index, name] of names.entries()) if (name && cells[index] !== noValue) value[name] = cells[index];
    documents.push({ value, place });
  }
  return documents;
}
