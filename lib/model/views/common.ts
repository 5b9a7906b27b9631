// Views are what services give to pages and the API alike. They are schemas so that the OpenAPI document
// comes from them; components import only their types.
import * as z from "zod";
import { DatasetName, Environment } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";

export const IsoTime = z.iso.datetime();
export const IsoDay = z.iso.date();
/** From 0 to 1. Null when there are no counts. */
export const Rate = z.number().nullable();

export const InEnvironment = z.object({ environment: Environment.optional() });
export type InEnvironment = z.output<typeof InEnvironment>;

export const OneDataset = InEnvironment.extend({ name: DatasetName });
export type OneDataset = z.output<typeof OneDataset>;

/** Query strings are text, so these take text as well as their own type. */
export const Flag = z.union([z.boolean(), z.stringbool()]);
export const Paging = {
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(50),
  cursor: z.string().max(100).optional().describe("The `next` of the page before."),
};

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const Done = z.object({ ok: z.literal(true) });
export type Done = z.output<typeof Done>;
export const DONE: Done = { ok: true };
