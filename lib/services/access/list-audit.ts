import type { Actor } from "@/lib/model/actor";
import { isoTime } from "@/lib/model/time";
import type { AuditQuery, AuditView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";
import type { AuditEntry } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { contains } from "@/lib/platform/store/dialect";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { authoriseAdmin } from "./caller";

const WORDS = sql`(actor || ' ' || action || ' ' || subject || ' ' || coalesce(detail, ''))`;

/** Newest first. */
export async function listAudit(actor: Actor, { limit, cursor, search }: AuditQuery): Promise<Page<AuditView>> {
  authoriseAdmin(actor);
  const older = cursor ? sql`AND id < ${Number(cursor)}` : NOTHING;
  // As typed too, since SQLite lowers only ASCII.
  const matching = search
    ? sql`AND (${contains(sql`lower(${WORDS})`, search.toLowerCase())} OR ${contains(WORDS, search)})`
    : NOTHING;
  const entries = await db().query<AuditEntry>(sql`
    SELECT id, at, actor, action, subject, detail FROM "AuditEntry"
    WHERE true ${older} ${matching} ORDER BY id DESC LIMIT ${limit + 1}`);
  const items = entries.slice(0, limit).map((entry) => ({ ...entry, at: isoTime(entry.at) }));
  return { items, next: entries.length > limit ? String(items.at(-1)?.id) : null };
}
