// The schemas that a connection could monitor.
import type { SchemaPath } from "@/lib/engine/warehouse/catalog/reader";
import type { Actor } from "@/lib/model/actor";
import { compareNaturally } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import { normaliseName } from "@/lib/model/names";
import type { Page } from "@/lib/model/views/common";
import type { OfConnection, OfferedSchema } from "@/lib/model/views/schemas";
import { db } from "@/lib/platform/store/current";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { authoriseIn } from "@/lib/services/authorise";
import { nameOf } from "./find";
import { withCatalog } from "./warehouse";

const NAMED = 10;

async function readPaths(connection: string): Promise<SchemaPath[]> {
  const paths = await withCatalog(connection, undefined, (warehouse, reader) => reader.listSchemas(warehouse));
  return paths.sort((a, b) => compareNaturally(a.join("."), b.join(".")));
}

export async function offerSchemas(actor: Actor, input: OfConnection): Promise<Page<OfferedSchema>> {
  authoriseAdmin(actor);
  const where = { connection: input.name, environment: authoriseIn(actor, "admin", input.environment) };
  const names = (await readPaths(input.name)).map((path) => path.join("."));
  const ids = new Map((await db().prisma.monitoredSchema.findMany({ where })).map((each) => [nameOf(each), each.id]));
  return { items: names.map((name) => ({ name, monitoredAs: ids.get(name) ?? null })), next: null };
}

/** Takes the name with or without its catalog. Case and quotes matter only where two schemas differ in nothing else. */
export async function findPath(connection: string, typed: string): Promise<SchemaPath> {
  const paths = await readPaths(connection);
  const spelledAs = (wanted: string, spell: (name: string) => string): SchemaPath[] =>
    paths.filter((path) => spell(path.join(".")) === wanted || spell(path[1]) === wanted);
  const exact = spelledAs(typed, String);
  const [found, ...others] = exact.length > 0 ? exact : spelledAs(normaliseName(typed), normaliseName);
  const named = (some: SchemaPath[]): string =>
    formatList(
      some.map((path) => path.join(".")),
      NAMED,
    );
  if (!found)
    throw new SluiceError("not_found", `${connection} has no schema ${typed}. It has ${named(paths) || "none"}.`);
  if (others.length === 0) return found;
  throw new SluiceError("invalid", `${typed} fits ${named([found, ...others])}. Name one of them in full.`);
}
