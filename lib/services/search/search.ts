import type { Actor } from "@/lib/model/actor";
import { compareText, known } from "@/lib/model/collections";
import { datasetLink, lineageLink, pipelineLink, withQuery } from "@/lib/model/links";
import { scoreMatch, wordsOf } from "@/lib/model/match";
import type { Page } from "@/lib/model/views/common";
import { SEARCH_KINDS, type SearchHit, type SearchQuery } from "@/lib/model/views/search";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, readCatalog } from "@/lib/services/datasets/catalog";
import { type KeyOf, readKeys } from "@/lib/services/lineage/keys";
import { findTerms, type Term } from "./terms";

/** Thousands of checks may share a name, and must not bury the table that is called the same. */
const CHECK_WEIGHT = 0.6;

interface Match {
  term: Term;
  score: number;
}

function bestFirst({ term: a, score }: Match, { term: b, score: other }: Match): number {
  return (
    other - score ||
    SEARCH_KINDS.indexOf(a.kind) - SEARCH_KINDS.indexOf(b.kind) ||
    a.text.length - b.text.length ||
    compareText(a.text, b.text) ||
    compareText(a.context, b.context)
  );
}

/** Keeps only the leaders as it goes, since one letter matches nearly everything. A dataset is in it once. */
function bestMatches(terms: Term[], words: string[], limit: number): Match[] {
  let best: Match[] = [];
  for (const term of terms) {
    const score = scoreMatch(term.text, term.context, words) * (term.kind === "check" ? CHECK_WEIGHT : 1);
    if (score === 0) continue;
    const match = { term, score };
    const last = best[limit - 1];
    if (last && bestFirst(match, last) >= 0) continue;
    const twin =
      term.kind === "dataset" &&
      best.find((each) => each.term.kind === "dataset" && each.term.datasetId === term.datasetId);
    if (twin && bestFirst(match, twin) >= 0) continue;
    best = [...best.filter((each) => each !== twin), match].sort(bestFirst).slice(0, limit);
  }
  return best;
}

function toHit({ kind, name, datasetId }: Term, catalog: Catalog, keyOf: KeyOf): SearchHit {
  const hit = { kind, name, detail: null, health: null };
  if (datasetId === undefined) {
    return { ...hit, link: kind === "pipeline" ? pipelineLink(name) : withQuery("/datasets", { [kind]: name }) };
  }
  const entry = known(catalog.byId, datasetId);
  if (kind === "check") return { ...hit, detail: entry.name, link: datasetLink(entry.name, { check: name }) };
  if (kind === "consumer") return { ...hit, detail: entry.type, link: lineageLink(keyOf(entry)) };
  return {
    kind,
    name: entry.name,
    detail: name === entry.name ? null : name,
    health: entry.health === "retired" ? null : entry.health,
    link: datasetLink(entry.name),
  };
}

/** Finds anything that has a name, best match first. */
export async function search(actor: Actor, input: SearchQuery): Promise<Page<SearchHit>> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const words = wordsOf(input.q);
  const [terms, keyOf] = await Promise.all([findTerms(catalog, words), readKeys(catalog)]);
  const matches = bestMatches(terms, words, input.limit);
  return { items: matches.map(({ term }) => toHit(term, catalog, keyOf)), next: null };
}
