import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { MOST_COMPARED, NONE, splitNames } from "@/lib/model/listing";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import { normaliseName, sameTeam } from "@/lib/model/names";
import type { DayRange } from "@/lib/model/ranges";
import type { Page } from "@/lib/model/views/common";
import type { DropRanking, DropRateQuery, DropRates, RuleRanking } from "@/lib/model/views/drop-rates";
import { pageAt } from "@/lib/model/views/position";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { findDatasetId } from "@/lib/services/datasets/find";
import { daysOfDatasets, daysOfOwners, readDropDays, readDropTrend, readNewestDay } from "./days";
import { readBrokenRules } from "./rules";
import { mostFirst, rankDatasets, readOwnerTotals } from "./totals";

/** How many lines a chart has until someone chooses. */
const TOP = 4;

type Answer<View> = Promise<Omit<View, "range" | "overall">>;

function named<Ranked extends { item: { name: string } }>(
  ranked: readonly Ranked[],
  q: string | undefined,
): readonly Ranked[] {
  const words = wordsOf(q ?? "");
  return q ? ranked.filter(({ item }) => hasEveryWord(item.name, words)) : ranked;
}

function pageOfItems<Item>(ranked: readonly { item: Item }[], input: DropRateQuery): Page<Item> & { total: number } {
  const page = pageAt(ranked, input);
  return { ...page, items: page.items.map(({ item }) => item), total: ranked.length };
}

async function findChosen({ environment, byId }: Catalog, names: string | undefined): Promise<Entry[]> {
  const chosen = new Set<Entry>();
  for (const name of splitNames(names)) {
    const entry = byId.get(await findDatasetId(db(), environment, normaliseName(name)));
    if (entry?.type !== "dataset") throw new SluiceError("not_found", `${name} is not a dataset in ${environment}.`);
    chosen.add(entry);
  }
  return [...chosen];
}

function newestOf({ environment }: Catalog, chosen: Entry[]): Promise<string | null> {
  return readNewestDay(chosen.length > 0 ? daysOfDatasets(chosen.map(({ id }) => id)) : daysOfOwners(environment));
}

async function byDataset(catalog: Catalog, range: DayRange, input: DropRateQuery): Answer<DropRanking> {
  const chosen = await findChosen(catalog, input.datasets);
  const ranked = named(await rankDatasets(catalog, range, input.sort ?? "rate"), input.q);
  const charted = chosen.length > 0 ? chosen : ranked.slice(0, TOP).flatMap(({ id }) => catalog.byId.get(id) ?? []);
  const series = await Promise.all(
    charted.map(async ({ id, name, dropLimit }) => ({
      name,
      limit: dropLimit ?? DEFAULT_DROP_LIMIT,
      days: await readDropDays(daysOfDatasets([id]), range),
    })),
  );
  const compared = chosen.map(({ name }) => name);
  return { by: "dataset", compared, newest: await newestOf(catalog, chosen), series, ...pageOfItems(ranked, input) };
}

async function byOwner(catalog: Catalog, range: DayRange, input: DropRateQuery): Answer<DropRanking> {
  const totals = await readOwnerTotals(catalog, range);
  const ranked = named(totals, input.q).toSorted(mostFirst(input.sort ?? "rate"));
  const totalOf = (name: string): (typeof totals)[number] | undefined =>
    totals.find(({ item }) => sameTeam(item.name, name));
  const spellingsOf = (name: string): string[] => totalOf(name)?.spellings ?? [name === NONE ? "" : name];
  const compared = [...new Set(splitNames(input.owners).map((name) => totalOf(name)?.item.name ?? name))];
  const charted = compared.length > 0 ? compared : ranked.slice(0, TOP).map(({ item }) => item.name);
  const series = await Promise.all(
    charted.map(async (name) => ({
      name,
      days: await readDropDays(daysOfOwners(catalog.environment, spellingsOf(name)), range),
    })),
  );
  const owners = compared.length > 0 ? compared.flatMap(spellingsOf) : undefined;
  const newest = await readNewestDay(daysOfOwners(catalog.environment, owners));
  return { by: "owner", compared, newest, series, ...pageOfItems(ranked, input) };
}

async function byExpectation(catalog: Catalog, range: DayRange, input: DropRateQuery): Answer<RuleRanking> {
  const chosen = await findChosen(catalog, input.datasets);
  const top = chosen.length > 0 ? [] : (await rankDatasets(catalog, range, "rate")).slice(0, MOST_COMPARED);
  const datasets = [...chosen, ...top.map(({ id, item }) => ({ id, name: item.name }))];
  const sort = input.sort === "removed" ? "failed" : input.sort === "received" ? "received" : "rate";
  const ranked = named(await readBrokenRules(datasets, range), input.q).toSorted(
    ({ item: a }, { item: b }) => (b[sort] ?? 0) - (a[sort] ?? 0) || compareText(a.name, b.name),
  );
  return {
    by: "expectation",
    compared: chosen.map(({ name }) => name),
    datasets: datasets.map(({ name }) => name),
    newest: await newestOf(catalog, chosen),
    series: ranked.slice(0, TOP).map(({ series }) => series()),
    ...pageOfItems(ranked, input),
  };
}

const VIEWS = { dataset: byDataset, owner: byOwner, expectation: byExpectation };

export async function readDropRates(actor: Actor, input: DropRateQuery): Promise<DropRates> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const range = resolveRange(input);
  const view = await VIEWS[input.by ?? "dataset"](catalog, range, input);
  return { range: viewRange(input, range), overall: await readDropTrend(catalog, range), ...view };
}
