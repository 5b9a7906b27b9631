// What every page needs from its request.
import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import type * as z from "zod";
import { type Actor, may } from "@/lib/model/actor";
import { isSluiceError } from "@/lib/model/errors";
import { withQuery } from "@/lib/model/links";
import { authenticate } from "@/lib/services/access/authenticate";

export type SearchParams = Record<string, string | string[] | undefined>;

export interface PageProps<Params = object> {
  params: Promise<Params>;
  searchParams: Promise<SearchParams>;
}

/** Every page calls this itself: Next can render a page without its layout. */
export const currentActor = cache(async (): Promise<Actor> => {
  const sent = await headers();
  const actor = await authenticate(sent);
  if (actor && may(actor, "viewer")) return actor;
  // The server sets this header, since Next does not tell a layout its URL.
  const wanted = sent.get("x-sluice-url");
  return redirect(withQuery("/sign-in", { next: wanted !== "/" && wanted }));
});

/** Reads a page's query. A value that makes no sense falls back to its default, as a hand-edited URL should. */
export function readQuery<Schema extends z.ZodObject>(schema: Schema, search: SearchParams): z.output<Schema> {
  const given = Object.fromEntries(Object.entries(search).filter(([, value]) => value !== ""));
  for (;;) {
    const parsed = schema.safeParse(given);
    if (parsed.success) return parsed.data;
    const name = String(parsed.error.issues[0]?.path[0]);
    if (!Object.hasOwn(given, name)) return notFound();
    delete given[name];
  }
}

/** What the reader may not see, such as another environment's incident, is as absent as what does not exist. */
export function isAbsent(error: unknown): boolean {
  return isSluiceError(error) && (error.code === "not_found" || error.code === "forbidden");
}

export function orNotFound<Found>(loading: Promise<Found>): Promise<Found> {
  return loading.catch((error: unknown) => {
    if (isAbsent(error)) notFound();
    throw error;
  });
}
