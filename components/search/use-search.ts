import { useEffect, useState } from "react";
import { UNREACHABLE } from "@/components/ui/use-api";
import { withQuery } from "@/lib/model/links";
import type { SearchHit } from "@/lib/model/views/search";

interface Answer {
  /** What was asked, which trails what has been typed. */
  query: string;
  hits: SearchHit[];
  error?: string;
}

const NO_ANSWER: Answer = { query: "", hits: [] };

async function ask(query: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(withQuery("/api/v1/search", { q: query }), { signal });
  const { items = [], error } = await response.json();
  return { query, hits: items, error: error?.message };
}

/** The newest answer. It stays until the next arrives, so the list does not flicker. */
export function useSearch(query: string): Answer {
  const [answer, setAnswer] = useState(NO_ANSWER);
  useEffect(() => {
    if (!query) return setAnswer(NO_ANSWER);
    const request = new AbortController();
    ask(query, request.signal).then(setAnswer, () => {
      if (!request.signal.aborted) setAnswer({ query, hits: [], error: UNREACHABLE });
    });
    return () => request.abort();
  }, [query]);
  return answer;
}
