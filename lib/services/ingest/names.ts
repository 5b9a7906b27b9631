import { known } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { isConsumerKey } from "@/lib/model/names";
import { ownershipByRule } from "@/lib/model/owners";
import type { DeclaredDataset } from "@/lib/model/report";
import { insertForIds, insertRows } from "@/lib/platform/store/bulk";
import { textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { absorbDataset } from "@/lib/services/datasets/absorb";
import { stampLayout } from "@/lib/services/datasets/stamp";
import { objectionToOwner } from "@/lib/services/datasets/taking";
import { readOwnerRules } from "@/lib/services/owners/read-rules";
import type { Intake } from "./intake";

const NEW_COLUMNS = {
  environment: "text",
  name: "text",
  type: "text",
  sample: "bool",
  revision: "float",
  owner: "text",
  ownerAt: "float",
} as const;

async function addAliases({ tx, environment, ids }: Intake, names: string[], datasetIds: number[]): Promise<void> {
  const aliases = names.map((name, index) => ({ environment, name, datasetId: datasetIds[index] as number }));
  await insertRows(tx, "Alias", { environment: "text", name: "text", datasetId: "int" }, aliases);
  for (const { name, datasetId } of aliases) ids.set(name, datasetId);
  await stampLayout(tx, datasetIds);
}

async function create(intake: Intake, names: string[]): Promise<void> {
  const { tx, environment, sample } = intake;
  if (names.length === 0) return;
  const typeOf = (name: string): string => (isConsumerKey(name) ? "dashboard" : "dataset");
  const rules = await readOwnerRules(tx);
  const rows = names.map((name) => ({
    environment,
    name,
    type: typeOf(name),
    sample,
    revision: tx.revision,
    ...ownershipByRule(isConsumerKey(name) ? [] : rules, name),
  }));
  const created = await insertForIds(tx, "Dataset", NEW_COLUMNS, rows);
  await addAliases(intake, names, created);
  for (const name of names)
    intake.tally.meet(isConsumerKey(name) ? "consumers" : "datasets", known(intake.ids, name), true);
}

/** Gives a name that carries its server the short name's dataset, unless another server has it. */
async function claimShortName(intake: Intake, name: string, shortName: string): Promise<void> {
  if (!intake.ids.has(shortName)) await create(intake, [shortName]);
  const id = known(intake.ids, shortName);
  const claimed = await intake.tx.execute(sql`
    UPDATE "Dataset" SET "onServer" = true WHERE id = ${id} AND NOT "onServer"`);
  if (claimed > 0) await addAliases(intake, [name], [id]);
}

async function merge(intake: Intake, from: number, into: number): Promise<void> {
  const { tx, actor, tally, ids } = intake;
  const both = await tx.prisma.dataset.findMany({ where: { id: { in: [from, into] } } });
  // Either one's owner may be the one that stays.
  for (const dataset of both) {
    const other = both.find(({ id }) => id !== dataset.id);
    const objection = await objectionToOwner(tx, actor, dataset, other?.owner ?? null);
    if (objection) return void tally.notes.add(`${dataset.name} and ${other?.name} were not merged. ${objection}`);
  }
  await absorbDataset(intake, from, into);
  tally.things.get("datasets")?.delete(from);
  for (const [name, id] of ids) if (id === from) ids.set(name, into);
}

async function link(intake: Intake, { name, shortName, aliases = [] }: DeclaredDataset): Promise<void> {
  const { ids } = intake;
  if (shortName && !ids.has(name)) await claimShortName(intake, name, shortName);
  if (!ids.has(name)) await create(intake, [name]);
  const id = known(ids, name);
  for (const alias of aliases) {
    const other = ids.get(alias);
    if (other === undefined) await addAliases(intake, [alias], [id]);
    else if (other !== id) await merge(intake, other, id);
  }
}

/** Finds or creates the dataset of every name, and merges those that `declared` shows to be one. */
export async function resolveNames(intake: Intake, names: Set<string>, declared: DeclaredDataset[]): Promise<void> {
  const linked = declared.filter(({ shortName, aliases }) => shortName || aliases?.length);
  const wanted = [
    ...names,
    ...linked.flatMap(({ shortName, aliases = [] }) => (shortName ? [shortName, ...aliases] : aliases)),
  ];
  if (wanted.length === 0) return;
  const found = await intake.tx.query<{ name: string; id: number; sample: boolean }>(sql`
    SELECT a.name, d.id, d.sample FROM "Alias" a CROSS JOIN "Dataset" d
    WHERE a.environment = ${intake.environment} AND a.name IN ${textList(wanted)} AND d.id = a."datasetId"`);
  for (const { name, id, sample } of found) {
    if (sample !== intake.sample) {
      const advice = sample ? "is sample data. Remove the sample data first" : "already holds real data";
      throw new SluiceError("conflict", `${name} ${advice}.`);
    }
    intake.ids.set(name, id);
  }
  for (const dataset of linked) await link(intake, dataset);
  await create(
    intake,
    [...names].filter((name) => !intake.ids.has(name)),
  );
  for (const name of names)
    intake.tally.meet(isConsumerKey(name) ? "consumers" : "datasets", known(intake.ids, name), false);
}
