import type { Actor, Permission } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { TableState } from "@/lib/model/schemas/state";
import { schemaLink } from "@/lib/model/schemas/vocabulary";
import type { MonitoredSchema } from "@/lib/platform/generated/sqlite/client";
import { readRows } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { authorise, authoriseIn } from "@/lib/services/authorise";
import type { Use } from "@/lib/services/connections/uses";

export type Schema = MonitoredSchema;

export function nameOf({ catalog, schema }: Pick<Schema, "catalog" | "schema">): string {
  return `${catalog}.${schema}`;
}

/** How the audit log names it. */
export function subjectOf(schema: Schema): string {
  return `${nameOf(schema)} on ${schema.connection} in ${schema.environment}`;
}

export async function loadSchema(db: Db, actor: Actor, permission: Permission, id: number): Promise<Schema> {
  authorise(actor, permission);
  const schema = await db.prisma.monitoredSchema.findUnique({ where: { id } });
  if (!schema) throw new SluiceError("not_found", `There is no monitored schema with the id ${id}.`);
  authoriseIn(actor, permission, schema.environment);
  return schema;
}

export interface StoredTable {
  name: string;
  dataset: string;
  state: TableState;
}

export async function readStates(db: Db, schemaId: number, names: string[]): Promise<Map<string, StoredTable>> {
  const rows = await readRows<Omit<StoredTable, "state"> & { state: string }>(
    db,
    ["name", "dataset", "state"],
    sql`FROM "MonitoredTable" WHERE "schemaId" = ${schemaId} AND name IN ${textList(names)}`,
  );
  return new Map(rows.map((row) => [row.name, { ...row, state: JSON.parse(row.state) }]));
}

export async function findSchemaUses(db: Db): Promise<Use[]> {
  const schemas = await db.prisma.monitoredSchema.findMany();
  return schemas.map((schema) => ({
    connection: schema.connection,
    by: nameOf(schema),
    what: "monitored schema",
    href: schemaLink(schema.id),
  }));
}
