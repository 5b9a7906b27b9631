import { foldEvents } from "@/lib/importers/fold";
import { parseInput } from "@/lib/importers/parse-input";
import { groupBy } from "@/lib/model/collections";
import { ImportHints, type TypedHints } from "@/lib/model/import-hints";
import type { Lookup, ParsedInput, Run, SourceEvent } from "@/lib/model/report";

/** Through JSON, as the store would. */
export const stored = (value) => JSON.parse(JSON.stringify(value));

export function foldAll(events: SourceEvent[]) {
  const groups = [...groupBy(stored(events) as SourceEvent[], (event) => event.group)].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const reports = groups.map(([group, own]) => foldEvents(own[0].source, group, own));
  return stored({
    runs: reports.flatMap((report) => report.runs),
    updates: reports.flatMap((report) => report.updates),
    definitions: reports.flatMap((report) => report.definitions),
  });
}

/** Imports files in turn (text as it is, anything else as JSON) and gives all that a store would be told. */
export function importAll(...files: unknown[]) {
  return importWith({}, ...files);
}

/** The same with hints, as they are typed. */
export async function importWith(hints: TypedHints, ...files: unknown[]) {
  const lookups = new Map<string, Lookup>();
  const context = {
    hints: ImportHints.parse(hints),
    lookup: async (keys: string[]) =>
      new Map(keys.filter((key) => lookups.has(key)).map((key) => [key, stored(lookups.get(key).value)])),
  };
  const parsed: ParsedInput[] = [];
  for (const file of files) {
    parsed.push(await parseInput(typeof file === "string" ? file : JSON.stringify(file), context));
    for (const lookup of parsed.at(-1).batches.flatMap((batch) => batch.lookups)) {
      if (lookup.at >= (lookups.get(lookup.key)?.at ?? 0)) lookups.set(lookup.key, lookup);
    }
  }
  const batches = parsed.flatMap((input) => input.batches);
  const events = batches.flatMap((batch) => batch.events);
  const folded = foldAll(events);
  const definitions = stored([...batches.flatMap((batch) => batch.definitions), ...folded.definitions]);
  const all = (field: string) => definitions.flatMap((definition) => definition[field] ?? []);
  return {
    last: parsed.at(-1),
    skipped: parsed.at(-1).skipped.reduce((sum, skip) => sum + skip.count, 0),
    events,
    runs: stored([...batches.flatMap((batch) => batch.runs), ...folded.runs]) as Run[],
    updates: folded.updates,
    definitions,
    datasets: all("datasets"),
    columnEdges: all("columnEdges"),
    edges: [...new Set(all("edges").map(({ from, to }) => `${from} > ${to}`))].sort(),
  };
}

/** `{ check: status }` of one run. */
export function statuses(run: Run) {
  return Object.fromEntries(run.checks.map((check) => [check.name, check.status]));
}

export function tally(values: string[]) {
  return Object.fromEntries(Array.from(groupBy(values, String), ([value, same]) => [value, same.length]));
}

/** The message of the error that the last file gets. */
export async function refusal(...files: unknown[]): Promise<string> {
  const error = await importAll(...files).then(
    () => new Error("The input was accepted"),
    (thrown) => thrown,
  );
  if (error.code !== "invalid") throw error;
  return error.message;
}
