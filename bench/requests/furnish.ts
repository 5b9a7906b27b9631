// The workload has only runs and lineage. This adds one of everything else, so that each request has something to read.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify as toYaml } from "yaml";
import { contractVersion } from "@/lib/platform/contract-version";
import type { Client } from "../client";
import { datasetName } from "../workload";

/** What stands for each `{placeholder}` in a request. */
export type Values = Record<string, string | number>;

interface Answer {
  id: number;
  link: string;
  version: string;
  looking: boolean;
  items: { id: number; dataset: string }[];
}

export const WAREHOUSE_TABLES = "CREATE SCHEMA shop; CREATE TABLE shop.stock AS SELECT generate_series(1, 100) AS id";

const COLUMNS = { id: { type: "integer", required: true } };
const TOPIC = toYaml({ dataset: "bench.clicks", source: { connection: "events", topic: "clicks" }, columns: COLUMNS });

/** `folder` must be one that the server may read, and `warehouseUrl` must hold `WAREHOUSE_TABLES`. */
export async function furnish(client: Client, folder: string, warehouseUrl: string): Promise<Values> {
  const call = async (method: string, path: string, body?: object): Promise<Answer> =>
    JSON.parse(await client.send(method, `/api/v1/${path}`, body));
  const first = async (path: string): Promise<Answer["items"][number]> =>
    (await call("GET", path)).items[0] as Answer["items"][number];

  await call("POST", "sample");
  const promotion = await first("promotions?dataset=demo.billing.invoices");
  await call("POST", `promotions/${promotion.id}/approve`);

  await call("POST", "connections", { name: "warehouse", url: warehouseUrl });
  const schema = await call("POST", "schemas", { connection: "warehouse", schema: "shop" });
  while ((await call("GET", `schemas/${schema.id}`)).looking) await sleep(50);

  const file = join(folder, "parts.yml");
  writeFileSync(join(folder, "parts.csv"), "id\n1\n2\n");
  writeFileSync(file, toYaml({ dataset: "bench.parts", source: { path: "parts.csv" }, columns: COLUMNS }));
  await call("POST", "schedules", { file });
  const task = await call("POST", "datasets/bench.parts/tasks");
  await call("GET", `datasets/bench.parts/tasks/${task.id}?wait=5`);
  await call("POST", "workers/bench/poll", { name: "bench", version: "0", folders: [], concurrency: 1, holding: [] });

  await call("POST", "contracts", { text: TOPIC });
  await call("POST", "windows", {
    ...{ dataset: "bench.clicks", contract: contractVersion(TOPIC), topicId: "clicks", isLeaving: true },
    ...{ watcher: { id: "bench", name: "bench" }, extents: [{ partition: 0, first: 0, end: 0 }] },
  });

  const queue = datasetName(0);
  const row = await first(`quarantine?dataset=${queue}`);
  const action = await call("POST", "quarantine/comment", { dataset: queue, filter: { ids: [row.id] }, text: "Seen." });
  const { link } = await call("POST", "invitations", { email: "invited@example.com" });
  return {
    ...{ queue, row: row.id, action: action.id, schema: schema.id, task: task.id, promotion: promotion.id },
    table: (await first(`schemas/${schema.id}/tables`)).dataset,
    version: (await call("GET", "datasets/demo.billing.invoices/contract")).version,
    incident: (await first("incidents")).id,
    diff: (await first("diffs")).id,
    invitation: new URL(link).searchParams.get("token") ?? "",
  };
}
