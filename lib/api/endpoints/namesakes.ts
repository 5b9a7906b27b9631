import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done } from "@/lib/model/views/common";
import { Dismissal, MergeList, MergesQuery } from "@/lib/model/views/namesakes";
import { dismissMerge } from "@/lib/services/namesakes/dismiss";
import { listMerges } from "@/lib/services/namesakes/list";

export const NAMESAKE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/suggested-merges",
    summary: "Datasets that seem to be one table under two names",
    input: MergesQuery,
    output: MergeList,
    run: listMerges,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/suggested-merges/dismiss",
    summary: "Never suggest merging these two again",
    input: Dismissal,
    output: Done,
    run: dismissMerge,
  }),
];
