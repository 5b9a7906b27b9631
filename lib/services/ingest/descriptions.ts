import { known } from "@/lib/model/collections";
import type { Definition } from "@/lib/model/report";
import { updateRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { objectionToOwner } from "@/lib/services/datasets/taking";
import { markChanged } from "@/lib/services/health/changes";
import type { Intake } from "./intake";

const COLUMNS = {
  name: "text",
  type: "text",
  owner: "text",
  description: "text",
  contact: "text",
  url: "text",
  ownerAt: "float",
  descriptionAt: "float",
  nameAt: "float",
} as const;

type Field = "name" | "owner" | "description";
type Described = { id: number; type: string } & Record<Field | "contact" | "url", string | null> &
  Record<`${Field}At`, number>;

/** The newest statement wins. A tie goes by the text, so that order cannot matter. */
function restate(row: Described, field: Field, value: string | undefined, at: number): boolean {
  const statedAt = row[`${field}At`];
  if (value === undefined || at < statedAt || (at === statedAt && value <= (row[field] ?? ""))) return false;
  row[field] = value;
  row[`${field}At`] = at;
  return true;
}

/** Takes owners, descriptions and consumers' details from definitions, where nobody has edited them by hand. */
export async function storeDescriptions(intake: Intake, definitions: Definition[]): Promise<void> {
  const statements = definitions.flatMap(({ at, datasets = [], consumers = [] }) => [
    ...datasets
      .filter(({ owner, description }) => owner || description)
      .map(({ name, owner, description }) => ({
        id: known(intake.ids, name),
        at,
        owner,
        description,
        consumer: undefined,
      })),
    ...consumers.map((consumer) => ({ ...consumer, id: known(intake.ids, consumer.key), at, consumer })),
  ]);
  if (statements.length === 0) return;
  const stored = await intake.tx.query<Described>(sql`
    SELECT id, name, type, owner, description, contact, url, "ownerAt", "descriptionAt", "nameAt"
    FROM "Dataset" WHERE id IN ${idList(statements.map(({ id }) => id))}`);
  const rows = new Map(stored.map((row) => [row.id, row]));
  const changed = new Set<Described>();
  for (const { id, at, owner, description, consumer } of statements) {
    const row = known(rows, id);
    const objection =
      owner && (await objectionToOwner(intake.tx, intake.actor, { ...row, name: row.name ?? "" }, owner));
    if (objection && at >= row.ownerAt) intake.tally.notes.add(`The owner was not changed to ${owner}. ${objection}`);
    const restated = [
      !objection && restate(row, "owner", owner, at),
      restate(row, "description", description, at),
      restate(row, "name", consumer?.name, at),
    ];
    if (!restated.includes(true)) continue;
    if (consumer && restated[2]) Object.assign(row, { type: consumer.type, url: consumer.url ?? null });
    if (consumer && restated[0]) row.contact = consumer.contact ?? null;
    row.contact ??= consumer?.contact ?? null;
    changed.add(row);
    markChanged(intake, id);
  }
  await updateRows(intake.tx, "Dataset", COLUMNS, [...changed]);
}
