// Rows by reason and offending value. Blocks' summaries answer for most; the others are read, up to a budget.
import type { Actor } from "@/lib/model/actor";
import { compareText, entryOf } from "@/lib/model/collections";
import { MALFORMED_TEXT } from "@/lib/model/contract/rules";
import type { Row } from "@/lib/model/quarantine/block";
import type { Matcher } from "@/lib/model/quarantine/filter";
import { valueIn } from "@/lib/model/quarantine/row";
import { addTo, type Offence, type ValueCounts } from "@/lib/model/quarantine/summary";
import type { Groups, GroupsQuery } from "@/lib/model/views/quarantine-rows";
import { db } from "@/lib/platform/store/current";
import { type Entry, matchingRows, searchBlocks } from "./blocks/search";
import { offendingIn } from "./offending";
import { openSight } from "./sight";

const READING_BUDGET = 24;
/** Past this many different values in a column, new ones are not counted, so that memory stays bounded. */
const MOST_VALUES = 200_000;

interface Group {
  rows: number;
  columns: string[];
  /** For those of the columns that may be seen. */
  values: Map<string, ValueCounts>;
}

class Grouping {
  readonly groups = new Map<string, Group>();
  overflowed = false;

  constructor(
    private readonly matcher: Matcher,
    private readonly newGroup: (reason: string) => Group,
  ) {}

  private groupsOf(reasons: string[]): [string, Group][] {
    const { reason: only } = this.matcher.filter;
    return (only === undefined ? reasons : [only]).map((reason) => [
      reason,
      entryOf(this.groups, reason, () => this.newGroup(reason)),
    ]);
  }

  private count(counts: ValueCounts, value: string | null, rows: number): void {
    if (counts.size < MOST_VALUES || counts.has(value)) addTo(counts, value, rows);
    else this.overflowed = true;
  }

  /** What a block's summary tells, and whether that is everything. */
  private toldBy(entry: Entry): { rows: Map<Group, number>; offences: [ValueCounts, Offence][]; isAll: boolean } {
    const rows = new Map<Group, number>();
    const offences: [ValueCounts, Offence][] = [];
    let isAll = this.matcher.byTraits;
    for (const kind of isAll ? entry.kinds : []) {
      if (!this.matcher.fits(kind, entry.standing)) continue;
      for (const [reason, group] of this.groupsOf(kind.reasons)) {
        for (const [column, counts] of rows.has(group) ? [] : group.values) {
          const offence = entry.offences.find((each) => each.reason === reason && each.column === column);
          const applies = offence && this.matcher.isOffence(entry, reason, true);
          if (applies) offences.push([counts, offence]);
          isAll &&= Boolean(applies && offence.complete);
        }
        addTo(rows, group, kind.rows);
      }
    }
    return { rows, offences, isAll };
  }

  /** Adds the summary if it tells everything, or in any case when `anyway`. Says whether it told everything. */
  addSummary(entry: Entry, anyway: boolean): boolean {
    const { rows, offences, isAll } = this.toldBy(entry);
    if (!isAll && !anyway) return false;
    for (const [group, count] of rows) group.rows += count;
    for (const [counts, { top }] of offences) for (const [value, count] of top) this.count(counts, value, count);
    return isAll;
  }

  addRow({ work, values }: Row): void {
    for (const [, group] of this.groupsOf(work.reasons)) {
      group.rows += 1;
      for (const [column, counts] of group.values) this.count(counts, valueIn(values, column), 1);
    }
  }
}

function commonest(counts: ValueCounts | undefined, limit: number): { value: string | null; rows: number }[] {
  return [...(counts ?? [])]
    .sort((a, b) => b[1] - a[1] || compareText(a[0] ?? "", b[0] ?? ""))
    .slice(0, limit)
    .map(([value, rows]) => ({ value, rows }));
}

export async function readGroups(actor: Actor, input: GroupsQuery): Promise<Groups> {
  const { column, limit } = input;
  const sight = await openSight(actor, input);
  if (column !== undefined) sight.requireVisible(column, "group by it");
  const offending = await offendingIn(db(), sight.dataset.id);
  const { matcher, entries } = await searchBlocks(sight.dataset.id, input.filter);
  const grouping = new Grouping(matcher, (reason) => {
    const columns = column === undefined ? offending(reason, [...sight.columns, MALFORMED_TEXT]) : [column];
    return {
      rows: 0,
      columns,
      values: new Map(columns.filter((name) => sight.visible.has(name)).map((name) => [name, new Map()])),
    };
  });
  const budget = input.exact ? Infinity : READING_BUDGET;
  const toRead: Entry[] = [];
  let exact = true;
  for (const entry of entries) {
    const isSpent = toRead.length >= budget;
    if (grouping.addSummary(entry, isSpent)) continue;
    if (isSpent) exact = false;
    else toRead.push(entry);
  }
  for await (const rows of matchingRows({ matcher, entries: toRead })) for (const row of rows) grouping.addRow(row);
  const items = [...grouping.groups]
    .filter(([, { rows }]) => rows > 0)
    .map(([reason, { rows, columns, values }]) => ({
      reason,
      rows,
      columns: columns.map((name) => ({ name, masked: !values.has(name), values: commonest(values.get(name), limit) })),
    }))
    .sort((a, b) => b.rows - a.rows || compareText(a.reason, b.reason));
  return { items, exact: exact && !grouping.overflowed };
}
