import type { Actor } from "@/lib/model/actor";
import { entryOf } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { sameTeam } from "@/lib/model/names";
import type { Page } from "@/lib/model/views/common";
import type { CalendarChange, CalendarView } from "@/lib/model/views/monitors";
import { holidaysOf } from "@/lib/monitors/holidays";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { authorise } from "@/lib/services/authorise";

const holidaysByCountry = new Map<string, Promise<Set<number>>>();

/** For as far back as monitors read, and as far ahead as they forecast. */
export function holidaysAround(country: string, time: number): Promise<Set<number>> {
  const year = new Date(time).getUTCFullYear();
  const key = `${country} ${year}`;
  return entryOf(holidaysByCountry, key, () =>
    holidaysOf(country, [year - 2, year - 1, year, year + 1]).catch((error: Error) => {
      holidaysByCountry.delete(key);
      throw new SluiceError("invalid", error.message);
    }),
  );
}

export async function listCalendars(actor: Actor): Promise<Page<CalendarView>> {
  authorise(actor, "viewer");
  return { items: await db().prisma.teamCalendar.findMany({ orderBy: { team: "asc" } }), next: null };
}

/** Sets the calendar of every dataset that the team owns, and has them judged again. */
export async function changeCalendar(actor: Actor, change: CalendarChange): Promise<CalendarView> {
  authorise(actor, "editor");
  if (actor.confined)
    throw new SluiceError(
      "forbidden",
      `A calendar holds in every environment, and this token works in ${actor.environment} only.`,
    );
  const team = change.team.toLowerCase();
  const data = { country: change.country?.toUpperCase() ?? change.country, timezone: change.timezone };
  if (data.country) await holidaysAround(data.country, Date.now());
  return transact(async (tx) => {
    const datasets = await tx.query<{ id: number; owner: string }>(
      sql`SELECT id, owner FROM "Dataset" WHERE owner IS NOT NULL`,
    );
    const owned = datasets.filter(({ owner }) => sameTeam(owner, team)).map(({ id }) => id);
    const teams = [
      ...(await tx.prisma.team.findMany()).map(({ name }) => name),
      ...(await tx.prisma.teamCalendar.findMany()).map((each) => each.team),
    ];
    if (owned.length === 0 && !teams.some((name) => sameTeam(name, team)))
      throw new SluiceError("not_found", `There is no team or owner named ${change.team}.`);
    const calendar = await tx.prisma.teamCalendar.upsert({ where: { team }, create: { team, ...data }, update: data });
    await tx.execute(sql`
      UPDATE "Dataset" SET "monitorAt" = ${tx.now}, "monitorFrom" = 0, revision = ${tx.revision} WHERE id IN ${idList(owned)}`);
    await audit(
      tx,
      actor,
      "team.calendar",
      change.team,
      `${calendar.country ?? "no country"}, ${calendar.timezone ?? "no time zone"}`,
    );
    return calendar;
  });
}
