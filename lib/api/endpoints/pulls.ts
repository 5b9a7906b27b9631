import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, InEnvironment, pageOf } from "@/lib/model/views/common";
import { FailingPull, NewPull, OnePull, PullChange, PullsOf, PullView } from "@/lib/model/views/pulls";
import { changePull, createPull, removePull, requestPull } from "@/lib/services/pulls/change";
import { listFailingPulls, listPulls } from "@/lib/services/pulls/read";

export const PULL_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/connections/{name}/pulls",
    summary: "What is pulled from a Databricks connection, and how each pull stands",
    input: PullsOf,
    output: pageOf(PullView),
    run: listPulls,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/connections/{name}/pulls",
    summary: "Pull an event log or a system table on a schedule",
    input: NewPull,
    output: PullView,
    run: createPull,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/pulls/failing",
    summary: "The pulls that fail, and so leave results out of date",
    input: InEnvironment,
    output: pageOf(FailingPull),
    run: listFailingPulls,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/pulls/{id}",
    summary: "Change, pause or resume a pull, or have it start again",
    input: PullChange,
    output: PullView,
    run: changePull,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/pulls/{id}/run",
    summary: "Pull now",
    input: OnePull,
    output: PullView,
    run: requestPull,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/pulls/{id}",
    summary: "Stop pulling. What was brought stays",
    input: OnePull,
    output: Done,
    run: removePull,
  }),
];
