// The writes that pipelines and people make all day.
import { randomUUID } from "node:crypto";
import { isoTime } from "@/lib/model/time";
import { lineageEventOf } from "../lineage-events";
import { LAST_NIGHT, runNow } from "../stores";
import { datasetName } from "../workload";

export interface Write {
  name: string;
  method: string;
  path: string;
  /** For the dataset of this index. */
  body(index: number): object;
}

const RUNS = { method: "POST", path: "/api/v1/runs" };

export const ONE_RUN: Write = { name: "A run", ...RUNS, body: (index) => ({ runs: [runNow(index, true)] }) };

export const NEW_DATASET: Write = {
  name: "A new dataset's first run, with an input",
  ...RUNS,
  body: (index) => ({
    runs: [{ ...runNow(index, true), dataset: `warehouse.new.t${randomUUID()}`, inputs: [datasetName(index)] }],
  }),
};

export const WRITES: Write[] = [
  ONE_RUN,
  { name: "50 runs", ...RUNS, body: () => ({ runs: Array.from({ length: 50 }, (_, index) => runNow(index, false)) }) },
  {
    name: "An OpenLineage event",
    method: "POST",
    path: "/api/v1/lineage",
    body: (index) => lineageEventOf(index, [], "COMPLETE", randomUUID(), isoTime(Date.now())),
  },
  {
    name: "A description",
    method: "PATCH",
    path: "/api/v1/datasets/{name}",
    body: () => ({ description: randomUUID() }),
  },
  { name: "An owner", method: "PATCH", path: "/api/v1/datasets/{name}", body: () => ({ owner: "team-new" }) },
  {
    name: "A comment on an incident",
    method: "POST",
    path: "/api/v1/incidents/{incident}/comments",
    body: () => ({ text: "Looking." }),
  },
  {
    name: "Discarding a quarantined row",
    method: "POST",
    path: "/api/v1/quarantine/discard",
    body: (index) => ({
      dataset: datasetName(index),
      filter: { origin: `part-${LAST_NIGHT}.csv:17` },
      reason: "A test order.",
    }),
  },
  NEW_DATASET,
];
