// The sample is an invented online shop. Its catalog is `demo`, so that it is never mistaken for real data.
import type { DeclaredConsumer } from "@/lib/model/report";
import type { Action, Kind } from "@/lib/model/vocabulary";

export interface Rule {
  name: string;
  kind: Kind;
  action: Action;
  column: string;
  /** The share of rows that break it on an ordinary day. */
  rate: number;
}

export interface Table {
  name: string;
  /** Raw tables are only built, clean ones route rows, and marts are audited after they are built. */
  layer: "raw" | "clean" | "mart";
  pipeline: string;
  owner?: string;
  description?: string;
  inputs: string[];
  rows: number;
  key: string;
  rules: Rule[];
}

function rule(name: string, kind: Kind, action: Action, column: string, rate: number): Rule {
  return { name, kind, action, column, rate };
}

/** A feed lands in a raw table, and is cleaned into a table of the same name. */
function feed(
  domain: string,
  owner: string,
  table: string,
  key: string,
  rows: number,
  description: string,
  rules: Rule[],
): Table[] {
  const shared = { pipeline: `demo_${domain}`, owner, rows, key };
  const raw = `demo.raw.${table}`;
  const hasKey = rule(`has_${key}`, "completeness", "drop", key, 0.0004);
  return [
    { ...shared, name: raw, layer: "raw", owner: "data-platform", inputs: [], rules: [] },
    {
      ...shared,
      name: `demo.${domain}.${table}`,
      layer: "clean",
      description,
      inputs: [raw],
      rules: [hasKey, ...rules],
    },
  ];
}

function mart(
  name: string,
  owner: string | undefined,
  key: string,
  rows: number,
  inputs: string[],
  description?: string,
): Table {
  return {
    name: `demo.${name}`,
    layer: "mart",
    pipeline: "demo_marts",
    owner,
    description,
    inputs: inputs.map((input) => `demo.${input}`),
    rows,
    key,
    rules: [
      rule(`unique_${key}`, "uniqueness", "fail", key, 0),
      rule(`has_${key}`, "completeness", "fail", key, 0),
      rule("matches_source_totals", "consistency", "fail", key, 0),
    ],
  };
}

export const TABLES: Table[] = [
  feed(
    "sales",
    "sales-data",
    "orders",
    "order_id",
    41_000,
    "One row for each order placed in the web shop or the app.",
    [
      rule("known_currency", "validity", "quarantine", "currency", 0.0002),
      rule("has_email", "completeness", "quarantine", "email", 0.0004),
      rule("non_negative_amount", "validity", "fail", "amount", 0),
    ],
  ),
  feed("sales", "sales-data", "order_items", "item_id", 97_000, "The lines of each order.", [
    rule("positive_quantity", "validity", "drop", "quantity", 0.0007),
  ]),
  feed("sales", "sales-data", "customers", "customer_id", 2_600, "New and changed customer accounts.", [
    rule("has_email", "completeness", "quarantine", "email", 0.003),
    rule("known_country", "validity", "warn", "country", 0.008),
  ]),
  feed("sales", "sales-data", "returns", "return_id", 1_900, "Items sent back, with the reason given.", [
    rule("known_reason", "validity", "drop", "reason", 0.004),
  ]),
  feed(
    "billing",
    "payments",
    "payments",
    "payment_id",
    39_000,
    "Card and wallet payments, from the provider's nightly file.",
    [rule("amount_matches_order", "consistency", "quarantine", "amount", 0.0002)],
  ),
  feed("billing", "payments", "refunds", "refund_id", 1_400, "Money paid back.", [
    rule("non_negative_amount", "validity", "fail", "amount", 0),
  ]),
  feed("billing", "payments", "invoices", "invoice_id", 5_200, "Invoices sent to business customers.", [
    rule("tax_adds_up", "accuracy", "drop", "tax", 0.001),
    rule("positive_net", "validity", "warn", "net", 0.003),
    rule("has_email", "completeness", "quarantine", "email", 0.0004),
  ]),
  feed("billing", "payments", "exchange_rates", "rate_id", 170, "Daily closing rates against the euro.", [
    rule("plausible_rate", "accuracy", "fail", "rate", 0),
  ]),
  feed("supply", "logistics", "shipments", "shipment_id", 33_000, "Parcels handed to a carrier.", [
    rule("valid_postcode", "validity", "quarantine", "postcode", 0.0005),
    rule("delivered_after_shipped", "consistency", "drop", "delivered_at", 0.002),
  ]),
  feed("supply", "logistics", "inventory", "stock_id", 58_000, "Stock by product and warehouse, each night.", [
    rule("non_negative_stock", "validity", "fail", "quantity", 0),
  ]),
  feed("supply", "logistics", "products", "product_id", 12_000, "The product catalogue.", [
    rule("has_weight", "completeness", "warn", "weight", 0.02),
  ]),
  feed("supply", "logistics", "suppliers", "supplier_id", 640, "Who the shop buys from.", []),
  feed("supply", "logistics", "purchase_orders", "purchase_id", 2_100, "Orders placed with suppliers.", [
    rule("known_supplier", "consistency", "drop", "supplier_id", 0.002),
  ]),
  feed("web", "growth", "page_views", "view_id", 310_000, "Pages seen in the web shop.", [
    rule("not_a_bot", "validity", "drop", "user_agent", 0.004),
  ]),
  feed("web", "growth", "visits", "visit_id", 72_000, "Page views grouped into visits.", [
    rule("plausible_duration", "accuracy", "drop", "seconds", 0.003),
  ]),
  feed("web", "growth", "ad_spend", "spend_id", 3_300, "Cost by campaign and day.", [
    rule("known_campaign", "consistency", "drop", "campaign_id", 0.006),
  ]),
  feed("web", "growth", "email_events", "event_id", 88_000, "Newsletter sends, opens and clicks.", []),
  feed("care", "support", "tickets", "ticket_id", 1_700, "Questions and complaints from customers.", [
    rule("known_channel", "validity", "drop", "channel", 0.002),
  ]),
  feed("care", "support", "reviews", "review_id", 2_400, "Product ratings.", [
    rule("rating_from_1_to_5", "validity", "drop", "rating", 0.001),
  ]),
  mart(
    "core.order_facts",
    "analytics",
    "order_id",
    41_000,
    ["sales.orders", "sales.order_items", "billing.payments"],
    "Orders with their lines and payments.",
  ),
  mart("core.customer_profiles", "analytics", "customer_id", 480_000, [
    "sales.customers",
    "core.order_facts",
    "care.tickets",
  ]),
  mart("core.product_profiles", "analytics", "product_id", 12_000, [
    "supply.products",
    "supply.suppliers",
    "care.reviews",
  ]),
  mart("core.return_facts", "analytics", "return_id", 1_900, ["sales.returns", "billing.refunds"]),
  mart(
    "finance.daily_revenue",
    "finance",
    "day",
    1_100,
    ["core.order_facts", "core.return_facts", "billing.exchange_rates"],
    "Net revenue in euros, by day.",
  ),
  mart("finance.monthly_close", "finance", "month", 36, ["finance.daily_revenue", "billing.invoices"]),
  mart("finance.tax_due", "finance", "country", 31, ["billing.invoices", "billing.exchange_rates"]),
  mart("finance.product_margin", "finance", "product_id", 12_000, [
    "core.order_facts",
    "supply.purchase_orders",
    "core.product_profiles",
  ]),
  mart("marketing.attribution", "growth", "touch_id", 64_000, ["web.visits", "web.ad_spend", "web.email_events"]),
  mart("marketing.funnel", "growth", "day", 1_100, ["web.page_views", "web.visits"]),
  mart("marketing.campaign_return", "growth", "campaign_id", 420, ["marketing.attribution", "web.ad_spend"]),
  mart("marketing.segments", "growth", "customer_id", 480_000, ["core.customer_profiles"]),
  mart("operations.stock_levels", "logistics", "product_id", 12_000, ["supply.inventory", "core.product_profiles"]),
  mart("operations.delivery_times", "logistics", "shipment_id", 33_000, ["supply.shipments"]),
  mart("operations.reorder_points", "logistics", "product_id", 12_000, [
    "operations.stock_levels",
    "supply.purchase_orders",
  ]),
  mart("operations.response_times", "support", "ticket_id", 1_700, ["care.tickets"]),
  mart("science.churn_features", "data-science", "customer_id", 480_000, [
    "core.customer_profiles",
    "web.email_events",
  ]),
  mart("science.demand_features", undefined, "product_id", 12_000, ["operations.stock_levels", "web.page_views"]),
].flat();

/** Known from lineage only: nothing checks them. */
export const UNCHECKED: [name: string, input: string][] = [
  ["demo.exports.partner_feed", "demo.core.product_profiles"],
  ["demo.exports.audit_extract", "demo.finance.monthly_close"],
  ["demo.sandbox.visit_study", "demo.web.visits"],
  ["demo.sandbox.carrier_costs", "demo.supply.shipments"],
];

export const CONSUMERS: (Omit<DeclaredConsumer, "key"> & { reads: string[] })[] = [
  {
    name: "Finance: daily revenue",
    type: "dashboard",
    owner: "finance",
    reads: ["finance.daily_revenue", "finance.product_margin"],
  },
  {
    name: "Month-end close pack",
    type: "report",
    owner: "finance",
    reads: ["finance.monthly_close", "finance.tax_due"],
  },
  {
    name: "Campaign performance",
    type: "dashboard",
    owner: "growth",
    reads: ["marketing.campaign_return", "marketing.funnel"],
  },
  {
    name: "Warehouse board",
    type: "dashboard",
    owner: "logistics",
    reads: ["operations.reorder_points", "operations.delivery_times"],
  },
  { name: "Support weekly", type: "report", owner: "support", reads: ["operations.response_times"] },
  { name: "Churn model", type: "model", owner: "data-science", reads: ["science.churn_features"] },
  { name: "Demand forecast", type: "model", owner: "data-science", reads: ["science.demand_features"] },
];

/** Paths that one column takes, as `schema.table.column`. */
export const COLUMN_PATHS: string[][] = [
  [
    "raw.orders.total",
    "sales.orders.amount",
    "core.order_facts.gross_amount",
    "finance.daily_revenue.net_revenue",
    "finance.monthly_close.revenue",
  ],
  [
    "raw.orders.currency_code",
    "sales.orders.currency",
    "core.order_facts.currency",
    "finance.daily_revenue.net_revenue",
  ],
  [
    "raw.orders.id",
    "sales.orders.order_id",
    "core.order_facts.order_id",
    "core.customer_profiles.orders",
    "science.churn_features.order_count",
  ],
  ["raw.exchange_rates.close", "billing.exchange_rates.rate", "finance.daily_revenue.net_revenue"],
  ["raw.refunds.total", "billing.refunds.amount", "core.return_facts.refunded", "finance.daily_revenue.net_revenue"],
  ["core.order_facts.gross_amount", "finance.product_margin.margin"],
];
