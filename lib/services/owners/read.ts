import type { Actor } from "@/lib/model/actor";
import { type Routing, recipientOf } from "@/lib/model/alerts/routing";
import { compareNaturally, compareText, groupBy } from "@/lib/model/collections";
import { sameTeam } from "@/lib/model/names";
import { ruleFor } from "@/lib/model/owners";
import type { InEnvironment } from "@/lib/model/views/common";
import type { OwnersView } from "@/lib/model/views/owners";
import type { Health } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { readRouting } from "@/lib/services/alerts/routing";
import { authoriseIn } from "@/lib/services/authorise";
import { type ListedEntry, readCatalog } from "@/lib/services/datasets/catalog";
import { readUnstated } from "./apply";
import { readOwnerRules } from "./read-rules";

const LISTED = 20;
const SCHEMAS_LISTED = 8;
const URGENCY: Record<Health, number> = { unhealthy: 0, unknown: 1, healthy: 2, unmonitored: 3 };

/** A team with a channel and no datasets is listed too, since that is how a misspelt name shows. */
function teamsOf(datasets: readonly ListedEntry[], routing: Routing): OwnersView["teams"] {
  const owned = groupBy(datasets, ({ owner }) => owner?.toLowerCase());
  const names = [
    ...routing.channels.map(({ team }) => team),
    ...[...owned.values()].flatMap(([first]) => first?.owner ?? []),
  ];
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  const teams = [...distinct].map(([key, name]) => ({
    name,
    datasets: owned.get(key)?.length ?? 0,
    routedTo: recipientOf(routing, name),
    channels: [...new Set(routing.channels.filter(({ team }) => sameTeam(team, name)).map(({ type }) => type))],
  }));
  return teams.sort((a, b) => compareNaturally(a.name, b.name));
}

function unownedOf(datasets: readonly ListedEntry[], routing: Routing): OwnersView["unowned"] {
  const unowned = datasets.filter(({ owner }) => owner === null);
  unowned.sort((a, b) => URGENCY[a.health] - URGENCY[b.health] || compareText(a.name, b.name));
  const schemas = [...groupBy(unowned, ({ schema }) => schema)]
    .flatMap(([schema, { length }]) => (schema ? { schema, datasets: length } : []))
    .sort((a, b) => b.datasets - a.datasets);
  return {
    count: unowned.length,
    routedTo: recipientOf(routing, null),
    schemas: schemas.slice(0, SCHEMAS_LISTED),
    datasets: unowned.slice(0, LISTED).map(({ name, health }) => ({ name, health })),
  };
}

export async function readOwners(actor: Actor, query: InEnvironment): Promise<OwnersView> {
  const environment = authoriseIn(actor, "viewer", query.environment);
  const { datasets, byId } = await readCatalog(environment);
  const routing = await readRouting(db());
  const rules = await readOwnerRules(db());
  const unstated = (await readUnstated(db())).filter(({ id }) => (byId.get(id)?.health ?? "retired") !== "retired");
  const byRule = groupBy(unstated, ({ name }) => ruleFor(rules, name));
  return {
    teams: teamsOf(datasets, routing),
    rules: rules.map((rule) => ({ ...rule, datasets: byRule.get(rule)?.length ?? 0 })),
    unapplied: [...byRule].flatMap(([rule, ruled]) => ruled.filter(({ owner }) => owner !== (rule?.team ?? null)))
      .length,
    unowned: unownedOf(datasets, routing),
  };
}
