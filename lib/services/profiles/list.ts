import { type Actor, maySeeRows } from "@/lib/model/actor";
import type { OneDataset, Page } from "@/lib/model/views/common";
import type { ColumnPoint, ColumnQuery, ProfileEntry } from "@/lib/model/views/profiles";
import { db } from "@/lib/platform/store/current";
import { loadDataset } from "@/lib/services/datasets/load";
import { findCleared, findProfiles, toColumn, toEntry } from "./stored";

/** All that are kept, newest first. */
export async function listProfiles(actor: Actor, input: OneDataset): Promise<Page<ProfileEntry>> {
  const { id } = await loadDataset(db(), actor, "viewer", input);
  return { items: (await findProfiles(db(), id)).map(toEntry), next: null };
}

/** One column in each profile that has it, newest first. */
export async function listColumnHistory(actor: Actor, input: ColumnQuery): Promise<Page<ColumnPoint>> {
  const { id: datasetId, owner } = await loadDataset(db(), actor, "viewer", input);
  const showsValues = maySeeRows(actor, owner) && (await findCleared(db(), datasetId)).has(input.column);
  const found = await db().prisma.profileColumn.findMany({ where: { datasetId, part: 0, name: input.column } });
  const columns = new Map(found.map((column) => [column.profileId, toColumn(column)]));
  const items = (await findProfiles(db(), datasetId))
    .map(toEntry)
    .flatMap(({ id, at, rows, drifted }): ColumnPoint[] => {
      const column = columns.get(id);
      if (!column) return [];
      const { name, kind, nulls, distinct, values } = column;
      const quartiles =
        showsValues && kind === "number"
          ? values?.percentiles?.filter((_, percent) => [25, 50, 75].includes(percent))
          : undefined;
      return [{ profile: id, at, rows, nulls, distinct, drifted: drifted.includes(name), quartiles }];
    });
  return { items, next: null };
}
