// Every page under app/, empty and full, light and dark, wide and narrow.
import { readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import pg from "pg";
import { startPostgres } from "../../scripts/postgres";
import { addChannel, startReceiver } from "../support/receivers";
import { ROOT } from "../support/server";
import { expectAccessible, expectNoSidewaysScroll } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";

const ROUTES = readdirSync(join(ROOT, "app"), { recursive: true, encoding: "utf8" })
  .filter((file) => basename(file) === "page.tsx")
  .map((file) => ({
    isPublic: file.startsWith("(public)"),
    route: `/${dirname(file)
      .split(sep)
      .filter((part) => !part.startsWith("("))
      .join("/")}`,
  }));
const routesWhere = (isWanted) => ROUTES.filter(isWanted).map(({ route }) => route);
const hasParameter = (route) => route.includes("[");
const needsNoSample = (route) => /^\/(settings|schemas|import|integrations)/.test(route);

/** A route with a parameter fails until it is given an address. */
function addressesOf(routes, known) {
  for (const route of routes.filter(hasParameter)) expect(Object.keys(known)).toContain(route);
  return routes.flatMap((route) => known[route] ?? route);
}

const withQueries = (path, ...queries) => [path, ...queries.map((query) => `${path}?${query}`)];

/** Gives a wait for the page to have fetched and drawn everything, which has none of `networkidle`'s fixed delay. */
function watchRequests(page) {
  const open = new Set();
  page.on("request", (request) => open.add(request));
  for (const event of ["requestfinished", "requestfailed"]) page.on(event, (request) => open.delete(request));
  page.on("domcontentloaded", () => open.clear());
  return async () => {
    // Without a timeout, Chromium now and then never calls back on a page that has nothing left to draw.
    do
      await page.evaluate(
        () => new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(resolve, { timeout: 500 }))),
      );
    while (open.size > 0);
  };
}

async function expectWholeTables(page) {
  const cutOff = await page
    .locator(".data-table")
    .evaluateAll((tables) =>
      tables.filter((table) => table.offsetWidth > table.parentElement.offsetWidth).map((table) => table.ariaLabel),
    );
  expect.soft(cutOff, `tables that ${page.url()} cuts off at ${page.viewportSize().width} px`).toEqual([]);
}

const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
const ALL_BUT_COLOUR = { rules: Object.fromEntries(COLOUR_RULES.map((rule) => [rule, { enabled: false }])) };

/** Colours are the same at any width, and only they differ between light and dark. */
async function inspect(page, addresses) {
  const settle = watchRequests(page);
  for (const address of addresses) {
    await page.setViewportSize({ width: 1200, height: 900 });
    await page.emulateMedia({ colorScheme: "light" });
    expect((await page.goto(address)).status(), address).toBe(200);
    await settle();
    await expectNoSidewaysScroll(page);
    await expectWholeTables(page);
    await expectAccessible(page);

    await page.emulateMedia({ colorScheme: "dark" });
    await expectAccessible(page, { runOnly: COLOUR_RULES });

    await page.setViewportSize({ width: 390, height: 800 });
    await settle();
    await expectNoSidewaysScroll(page);
    await expectWholeTables(page);
    await expectAccessible(page, ALL_BUT_COLOUR);
  }
}

test.describe.configure({ timeout: 360_000 });

test("every page is accessible and fits its window, with no data", async ({ page, openPage }) => {
  await inspect(
    page,
    routesWhere(({ route, isPublic }) => !isPublic && !hasParameter(route)),
  );
  await inspect(
    await openPage(),
    addressesOf(
      routesWhere(({ isPublic }) => isPublic),
      {},
    ),
  );
});

test("so are the settings and schemas, once there are some", async ({ page, api }) => {
  const [postgres, receiver] = [await startPostgres(), await startReceiver()];
  try {
    await api.ok("POST", "connections", { name: "shop", url: postgres.url });
    const client = new pg.Client(postgres.url);
    await client.connect();
    await client.query("CREATE TABLE orders (id int); CREATE VIEW recent AS TABLE orders").finally(() => client.end());
    const { id } = await api.ok("POST", "schemas", { connection: "shop", schema: "public" });
    await api.ok("POST", "teams", { name: "finance" });
    await api.ok("POST", "tokens", { name: "nightly", role: "ingest" });
    await api.ok("POST", "invitations", { email: "new@example.com", role: "viewer" });
    await addChannel(api.ok, "finance", "slack", receiver);
    await api.sendRuns({
      dataset: "refunds",
      id: "1",
      at: hoursAgo(0),
      owner: "finance",
      checks: [{ name: "has_id", status: "fail" }],
    });
    await expect.poll(async () => (await api.get(`schemas/${id}/tables`)).total).toBe(2);
    await inspect(
      page,
      addressesOf(
        routesWhere(({ route }) => needsNoSample(route)),
        {
          "/schemas/[id]": [`/schemas/${id}`, "/datasets/postgres.public.orders"],
          "/settings/connections/[name]": ["/settings/connections/shop"],
          // These look the same with no data.
          ...{ "/import": [], "/integrations": [], "/settings": [] },
        },
      ),
    );
  } finally {
    receiver.stop();
    postgres.stop();
  }
});

test.describe(() => {
  test.use({ serveArgs: ["--demo"] });

  test("so is every other page and tab, with the sample", async ({ page, api }) => {
    const orders = "demo.sales.orders";
    const firstId = async (list) => (await api.get(list)).items[0].id;
    const run = encodeURIComponent(await firstId(`datasets/${orders}/runs`));
    await api.sendRuns({ dataset: "sales.orders", id: "1", at: hoursAgo(1), checks: [{ name: "a", status: "pass" }] });
    await inspect(
      page,
      addressesOf(
        routesWhere(({ route, isPublic }) => !isPublic && !needsNoSample(route)),
        {
          "/datasets": withQueries("/datasets", "by=owner"),
          "/datasets/[name]": [
            ...withQueries(`/datasets/${orders}`, "check=known_currency", `tab=runs&run=${run}`, "tab=settings"),
            ...["tab=contract", "tab=profile&column=tax", "check=positive_net"].map(
              (query) => `/datasets/demo.billing.invoices?${query}`,
            ),
          ],
          "/diffs/[id]": [`/diffs/${await firstId("diffs")}`],
          "/drop-rates": withQueries("/drop-rates", "by=expectation"),
          "/incidents/[id]": [`/incidents/${await firstId("incidents")}`],
          "/lineage": withQueries("/lineage", `dataset=${orders}`),
          "/pipelines": withQueries("/pipelines", "pipeline=demo_sales"),
          "/quarantine": withQueries(
            "/quarantine",
            ...["", "&tab=activity", "&tab=ledger"].map((tab) => `dataset=${orders}${tab}`),
          ),
        },
      ),
    );
  });
});

test("names as long as dbt makes them fit a phone", async ({ page, api }) => {
  const long = "expect_column_quantile_values_to_be_between_".repeat(3);
  const dataset = `warehouse.marts.${long}`;
  await api.sendRuns({
    ...{ dataset, id: long, at: hoursAgo(1), owner: long, pipeline: long, flow: long, inputs: [`raw.${long}`] },
    rows: { received: 100, quarantined: 10 },
    checks: [{ name: long, status: "fail", action: "quarantine", failed: 10 }],
    quarantine: [{ reasons: [long], values: { [long]: long } }],
  });
  await page.setViewportSize({ width: 390, height: 800 });
  for (const path of [
    ...["/", "/datasets", "/drop-rates", "/pipelines", "/quarantine", "/lineage", `/pipelines?pipeline=${long}`],
    ...["", "?tab=settings", `?tab=runs&run=${long}`, `?check=${long}`].map((query) => `/datasets/${dataset}${query}`),
    ...["quarantine", "lineage"].map((section) => `/${section}?dataset=${dataset}`),
  ]) {
    await page.goto(path);
    await expectNoSidewaysScroll(page);
  }
});
