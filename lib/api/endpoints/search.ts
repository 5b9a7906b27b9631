import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { pageOf } from "@/lib/model/views/common";
import { SearchHit, SearchQuery } from "@/lib/model/views/search";
import { search } from "@/lib/services/search/search";

export const SEARCH_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/search",
    summary: "Find datasets, consumers, checks, pipelines, owners and schemas, best match first",
    input: SearchQuery,
    output: pageOf(SearchHit),
    run: search,
  }),
];
