import type { Actor } from "@/lib/model/actor";
import { DAY } from "@/lib/model/time";
import type { Page } from "@/lib/model/views/common";
import type { SilencesQuery, SilenceView } from "@/lib/model/views/incidents";
import { pageAt } from "@/lib/model/views/position";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findSilences, silenceView } from "./find";

const ENDED_SHOWN_FOR = 7 * DAY;

export async function listSilences(actor: Actor, query: SilencesQuery): Promise<Page<SilenceView>> {
  const now = Date.now();
  const silences = await findSilences(db(), authoriseIn(actor, "viewer", query.environment), now - ENDED_SHOWN_FOR);
  return pageAt(
    silences.map((silence) => silenceView(silence, now)),
    query,
  );
}
