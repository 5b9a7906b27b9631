import type { Actor } from "@/lib/model/actor";
import { compareText, known } from "@/lib/model/collections";
import { datasetLink, lineageLink, pipelineLink, withQuery } from "@/lib/model/links";
import { scoreMatch, wordsOf } from "@/lib/model/match";
import type { Page } from "@/lib/model/views/common";
import { SEARCH_KINDS, type SearchHit, type SearchKind, type SearchQuery } from "@/lib/model/views/search";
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

type Standing = { term: Pick<Term, "kind" | "text">; score: number };

function byOwnText({ term: a, score }: Standing, { term: b, score: other }: Standing): number {
  return (
    other - score ||
    SEARCH_KINDS.indexOf(a.kind) - SEARCH_KINDS.indexOf(b.kind) ||
    a.text.length - b.text.length ||
    compareText(a.text, b.text)
  );
}

function bestFirst(a: Match, b: Match): number {
  return byOwnText(a, b) || compareText(a.term.context, b.term.context);
}

/** Keeps only the leaders as it goes. A dataset is in it once. */
async function bestMatches(catalog: Catalog, words: string[], limit: number): Promise<Match[]> {
  let best: Match[] = [];
  const scoreOf = (kind: SearchKind, text: string, context: string): number =>
    scoreMatch(text, context, words) * (kind === "check" ? CHECK_WEIGHT : 1);
  const kindestContext = words.join(" ");
  await findTerms(catalog, words, {
    mayWant(kind, text) {
      const last = best[limit - 1];
      const score = scoreOf(kind, text, kind === "check" ? kindestContext : "");
      return score > 0 && (!last || byOwnText({ term: { kind, text }, score }, last) <= 0);
    },
    take(term) {
      const match = { term, score: scoreOf(term.kind, term.text, term.context) };
      const last = best[limit - 1];
      if (match.score === 0 || (last && bestFirst(match, last) >= 0)) return;
      const twin =
        term.kind === "dataset" &&
        best.find((each) => each.term.kind === "dataset" && each.term.datasetId === term.datasetId);
      if (twin && bestFirst(match, twin) >= 0) return;
      best = [...best.filter((each) => each !== twin), match].sort(bestFirst).slice(0, limit);
    },
  });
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
  const [matches, keyOf] = await Promise.all([bestMatches(catalog, words, input.limit), readKeys(catalog)]);
  return { items: matches.map(({ term }) => toHit(term, catalog, keyOf)), next: null };
}
