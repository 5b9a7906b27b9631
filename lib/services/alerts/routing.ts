import type { Route, Routing } from "@/lib/model/alerts/routing";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

export async function readRouting(db: Db): Promise<Routing> {
  const channels = await db.query<Route & Pick<Routing, "fallbackTeam">>(sql`
    SELECT id, team, type, name, (SELECT "fallbackTeam" FROM "AlertSettings") AS "fallbackTeam"
    FROM "Channel" ORDER BY id`);
  return { channels, fallbackTeam: channels[0]?.fallbackTeam ?? null };
}
