// Judges a batch and inserts it into a table. A table cannot keep a receipt, so before any row is written the server
// is told which rows will be. A retry counts those as delivered if the table has them as they were sent.
import { type Release, settingOf, withJudged, withSource } from "@/lib/engine/release/context";
import { type Judged, releaseRulesOf } from "@/lib/engine/release/judge";
import { pagesOf } from "@/lib/engine/release/pages";
import { sourceJudge } from "@/lib/engine/release/source-rules";
import { Verdicts } from "@/lib/engine/release/verdicts";
import type { GivenRow } from "@/lib/engine/warehouse/check/given";
import { quoteTable } from "@/lib/engine/warehouse/names";
import { withWarehouse } from "@/lib/engine/warehouse/open";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { columnsOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import type { NamedTable } from "@/lib/model/contract/sections/target";
import { isTable } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import type { Receipt } from "@/lib/model/views/quarantine-actions";
import { asDuckDb, columnLike } from "./columns";
import { WRITING } from "./engines";
import { type Refuse, RemoteTable } from "./remote";

const KEY_RULE = "unique_key";
const KEY_IN_REENTRY = "another row with its key in the re-entry table (delete it there, and release this one again)";
const LONGEST_CAUSE = 200;

export interface TableRelease extends Release {
  table: NamedTable;
}

export interface TableDelivery extends TableRelease {
  batch: string;
  /** What `keepPlan` was last given for this batch, by any process. */
  findPlan(): Promise<Receipt | null>;
  /** The last moment to stop it, by throwing. */
  keepPlan(plan: Receipt): Promise<unknown>;
}

interface Judging {
  release: TableRelease;
  target: RemoteTable;
  source: RemoteTable | undefined;
  verdicts: Verdicts;
  pages(): AsyncIterable<GivenRow[]>;
  /** The columns to write. */
  names: string[];
  key: string[];
  refuse: Refuse;
}

/** The table's other columns keep their defaults. A quarantine table's own columns, which the dataset lacks, stay behind. */
async function columnsToWrite(
  { contract }: Release,
  { columns }: Judged,
  target: RemoteTable,
  source: RemoteTable | undefined,
): Promise<string[]> {
  const { warehouse } = target;
  const generated = (await WRITING[warehouse.engine].generated?.(warehouse, target.sql)) ?? [];
  const declared = columnsOf(contract);
  const isWanted = (name: string): boolean =>
    !source || declared.has(name) || Boolean(columnLike(target.columns, name) ?? columnLike(source.columns, name));
  return columns.flatMap(({ name, isGiven }) =>
    (isGiven || contract.key?.includes(name)) && isWanted(name) && !generated.includes(target.column(name).name)
      ? name
      : [],
  );
}

/** Gives the ids of the rows that an earlier attempt delivered. */
async function judgePages(judging: Judging, plan: Receipt | null): Promise<Set<number>> {
  const { release, target, source, verdicts, pages, names, key, refuse } = judging;
  const { contract } = release;
  const planned = plan && new Verdicts(plan);
  // The pipeline moves rows from a re-entry table into the source, so a key that is there has arrived too.
  const parent = modeOf(contract) === "audit" && source?.name !== target.name ? source : undefined;
  const misfitsOf = target.misfitsAmong(names);
  const judgeAtSource =
    source &&
    isTable(contract.source) &&
    sourceJudge(
      settingOf(release),
      source.warehouse,
      contract.source,
      releaseRulesOf(contract),
      verdicts,
      async (rule, rows) => {
        for (const table of parent ? [target, parent] : [target]) {
          const own = await table.find(rows, key, refuse);
          const repeats = await table.find(rows, rule.columns, refuse, { where: rule.where });
          // A row whose key is there is superseded, and repeats only itself.
          for (const id of repeats.keys()) if (!own.has(id)) verdicts.refuse(id, [rule.name]);
        }
      },
    );
  const delivered = new Set<number>();
  for await (const page of pages()) {
    const sent = planned ? page.filter(({ id }) => !planned.withholds(id)) : [];
    const found = await target.find(sent, key, () => undefined, { others: names });
    const moved = await parent?.find(
      sent.filter(({ id }) => !found.has(id)),
      key,
      () => undefined,
    );
    for (const { id } of sent.filter(({ id }) => found.get(id) || moved?.has(id))) {
      verdicts.deliver(id);
      delivered.add(id);
    }

    const rows = page.filter(({ id }) => !delivered.has(id));
    if (judgeAtSource) await judgeAtSource(rows);
    for (const row of rows)
      verdicts.refuse(
        row.id,
        misfitsOf(row).map((name) => `${name}_type`),
      );
    const passing = rows.filter(({ id }) => verdicts.reasonsOf(id).every((reason) => reason === KEY_RULE));
    const arrived = await (parent ?? target).find(passing, key, refuse);
    for (const id of arrived.keys()) verdicts.supersede(id);
    if (!parent) continue;
    // The pipeline may have quarantined an earlier release again, and closing this row would lose its repair.
    const absent = passing.filter(({ id }) => !arrived.has(id));
    for (const [id, isSame] of await target.find(absent, key, refuse, { others: names })) {
      if (isSame) verdicts.supersede(id);
      else verdicts.refuse(id, [KEY_IN_REENTRY]);
    }
  }
  return delivered;
}

function withJudging<Result>(
  release: TableRelease,
  target: RemoteTable,
  use: (judging: Judging) => Promise<Result>,
): Promise<Result> {
  const { key, timezone, source: named } = release.contract;
  if (!key) throw new SluiceError("invalid", "Rows are released into a table by key, so the contract needs a key.");
  return withSource(release, async (warehouse) => {
    const source = warehouse && isTable(named) ? await RemoteTable.open(warehouse, named.table, timezone) : undefined;
    return withJudged(release, { stored: asDuckDb(target.columns) }, async (session, judged) => {
      const verdicts = new Verdicts(judged);
      const refuse: Refuse = (rows, cause) => {
        for (const { id } of rows)
          verdicts.refuse(id, [`the target's own rules (${storable(cause.slice(0, LONGEST_CAUSE))})`]);
      };
      const names = await columnsToWrite(release, judged, target, source);
      return use({ release, target, source, verdicts, names, key, refuse, pages: await pagesOf(session, judged) });
    });
  });
}

async function withTarget<Result>(
  release: TableRelease,
  writable: boolean,
  use: (warehouse: Warehouse) => Promise<Result>,
): Promise<Result> {
  const { contract, limits, signal, findConnection, table } = release;
  const options = { timeoutMs: limits.seconds * 1000, timezone: contract.timezone, signal, writable };
  return withWarehouse(await findConnection(table.connection), options, use);
}

/** What delivering would do. It writes nothing. */
export function judgeForTable(release: TableRelease): Promise<Receipt> {
  return withTarget(release, false, async (warehouse) =>
    withJudging(
      release,
      await RemoteTable.open(warehouse, release.table.table, release.contract.timezone),
      async (judging) => {
        await judgePages(judging, null);
        return judging.verdicts.receipt;
      },
    ),
  );
}

async function write(
  { target, verdicts, pages, names, key, refuse }: Judging,
  delivered: Set<number>,
  tag: string,
): Promise<void> {
  for await (const page of pages()) {
    const rows = page.filter(({ id }) => !verdicts.withholds(id) && !delivered.has(id));
    const unsure = await target.insert(rows, names, key, tag, refuse);
    const found = await target.find(unsure, key, refuse, { others: names });
    for (const [id, isSame] of found) if (!isSame) verdicts.supersede(id);
    refuse(
      unsure.filter(({ id }) => !found.has(id)),
      "the row is not there after it was inserted",
    );
  }
}

/** Delivering a batch again adds no row twice, and gives the same receipt. */
export function deliverToTable(delivery: TableDelivery): Promise<Receipt> {
  const { table, contract, batch, findPlan, keepPlan } = delivery;
  const tag = `sluice batch ${batch.replace(/[^\w-]/g, "")}`;
  return withTarget(delivery, true, (warehouse) =>
    WRITING[warehouse.engine].alone(warehouse, quoteTable(warehouse.dialect, table.table), tag, async () =>
      withJudging(
        delivery,
        await RemoteTable.open(warehouse, table.table, contract.timezone, true),
        async (judging) => {
          const { target, verdicts, names, key } = judging;
          const delivered = await judgePages(judging, await findPlan());
          await target.rehearse(names, key);
          await keepPlan(verdicts.receipt);
          await write(judging, delivered, tag);
          return verdicts.receipt;
        },
      ),
    ),
  );
}
