// Every page and GET call. They are found in `app` and the endpoint table, so that a new one cannot be forgotten.
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { SSO_CALLBACK, SSO_START } from "@/lib/model/sso";

const DATASET = "/api/v1/datasets/{name}";
const CONTRACTED = "/api/v1/datasets/demo.billing.invoices";

/** Where the bare path will not do. A request that starts with `?` is a query for the same path. */
const REQUESTS: Record<string, string[]> = {
  "/datasets": ["", "?q=table_1&sort=dropRate", "?by=owner"],
  "/datasets/{name}": ["", "?tab=runs", "?check={check}", "?tab=settings"].concat(
    "/datasets/demo.billing.invoices?tab=profile",
    "/datasets/demo.sales.orders?tab=contract",
  ),
  "/drop-rates": ["", "?range=90d&by=expectation", "?by=owner"],
  "/invite": ["?token={invitation}"],
  "/lineage": ["", "?dataset={name}"],
  "/pipelines": ["", "?pipeline={pipeline}"],
  "/quarantine": ["", "?dataset={name}", "?dataset={name}&tab=ledger"],
  "/setup": ["?token={invitation}"],
  "/api/v1/overview/groups": ["?by=schema"],
  "/api/v1/pipelines": ["?limit=3"],
  "/api/v1/pipelines/{name}": ["/api/v1/pipelines/{pipeline}"],
  "/api/v1/search": ["?q={word}", "?q=ru"],
  [`${DATASET}/impact`]: ["?limit=25"],
  [`${DATASET}/trace`]: [`/api/v1/datasets/demo.sales.orders/trace?column=order_id`],
  [`${DATASET}/runs/{id}`]: [`${DATASET}/runs/{run}`],
  [`${DATASET}/checks/{check}/forecast`]: [`${CONTRACTED}/checks/positive_net/forecast`],
  [`${DATASET}/contract`]: [`${CONTRACTED}/contract`],
  [`${DATASET}/contracts/{version}`]: [`${CONTRACTED}/contracts/{version}`],
  [`${DATASET}/approved-contract`]: [`${CONTRACTED}/approved-contract`],
  [`${DATASET}/approved-contract.diff`]: [`${CONTRACTED}/approved-contract.diff`],
  [`${DATASET}/profile`]: [`${CONTRACTED}/profile`],
  [`${DATASET}/profile/history`]: [`${CONTRACTED}/profile/history?column=invoice_id`],
  [`${DATASET}/profile/suggestions`]: [`${CONTRACTED}/profile/suggestions`],
  [`${DATASET}/stream`]: ["/api/v1/datasets/bench.clicks/stream"],
  [`${DATASET}/table`]: ["/api/v1/datasets/{table}/table"],
  [`${DATASET}/tasks/{id}`]: ["/api/v1/datasets/bench.parts/tasks/{task}"],
  "/api/v1/quarantine/queues/{dataset}": ["/api/v1/quarantine/queues/{name}"],
  "/api/v1/quarantine/rows/{id}": ["/api/v1/quarantine/rows/{row}?dataset={queue}"],
  "/api/v1/quarantine/actions/{id}": ["/api/v1/quarantine/actions/{action}"],
  "/api/v1/marks": ["?dataset={name}&key=id"],
  "/api/v1/invitations/preview": ["?token={invitation}"],
};

/** What a parameter stands for after each of these. */
const PARAMETERS: Record<string, string> = {
  connections: "warehouse",
  diffs: "{diff}",
  incidents: "{incident}",
  promotions: "{promotion}",
  schemas: "{schema}",
  workers: "bench",
};

/** These need an identity provider, and mostly wait for it. */
const UNTIMED: string[] = [SSO_START, SSO_CALLBACK];

function pagePaths(): string[] {
  return readdirSync("app", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("page.tsx"))
    .map((file) => `/${dirname(file).replace(/^\(\w+\)\/?/, "")}`.replace(/\[(\w+)\]/g, "{$1}"))
    .sort();
}

function requestsFor(path: string, needsDataset: boolean): string[] {
  const filled = path.replace(/(\w+)\/\{\w+\}/, (whole, kind) =>
    kind in PARAMETERS ? `${kind}/${PARAMETERS[kind]}` : whole,
  );
  const requests = REQUESTS[path] ?? [needsDataset ? "?dataset={name}" : ""];
  return requests.map((request) => (request.startsWith("/") ? request : filled + request));
}

export function listReads(): string[] {
  const calls = ENDPOINTS.filter(({ method, path }) => method === "GET" && !UNTIMED.includes(path)).flatMap(
    ({ path, input }) => requestsFor(path, input.shape.dataset?.safeParse(undefined).success === false),
  );
  return [...pagePaths().flatMap((path) => requestsFor(path, false)), ...calls];
}
