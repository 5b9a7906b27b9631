/** Something that goes wrong in the sample. Days count back from each table's newest run, which is day 0. */
export interface Story {
  table: string;
  from: number;
  to: number;
  /** A rule that breaks this share of rows. */
  breaks?: [rule: string, share: number];
  /** What the broken rows hold in the rule's column. */
  value?: string;
  /** A rule that cannot be evaluated. */
  errs?: string;
  /** Only this share of the usual rows comes. */
  delivers?: number;
  crashes?: boolean;
  silent?: boolean;
}

export const STORIES: Story[] = [
  // The main one: the shop's app starts to send "eur", and revenue on the finance dashboard comes up short.
  { table: "demo.sales.orders", from: 3, to: 0, breaks: ["known_currency", 0.079], value: "eur" },
  { table: "demo.finance.daily_revenue", from: 2, to: 0, breaks: ["matches_source_totals", 0.003] },

  { table: "demo.supply.inventory", from: 0, to: 0, breaks: ["non_negative_stock", 0.0006], value: "-1" },
  { table: "demo.marketing.attribution", from: 1, to: 0, breaks: ["unique_touch_id", 0.004] },
  { table: "demo.operations.delivery_times", from: 0, to: 0, errs: "matches_source_totals" },

  // No check sees these, and the monitors do: a feed that has not come, half a delivery, and a jump under the limit.
  { table: "demo.raw.reviews", from: 1, to: 0, silent: true },
  { table: "demo.care.reviews", from: 1, to: 0, silent: true },
  { table: "demo.raw.payments", from: 0, to: 0, delivers: 0.5 },
  { table: "demo.billing.payments", from: 0, to: 0, delivers: 0.5 },
  { table: "demo.web.ad_spend", from: 1, to: 0, breaks: ["known_campaign", 0.031] },

  // These are over. In the first a bad delivery gets through, and the contract gains the check that would have stopped it.
  { table: "demo.billing.invoices", from: 15, to: 15, breaks: ["tax_adds_up", 0.11] },
  { table: "demo.finance.tax_due", from: 15, to: 15, breaks: ["matches_source_totals", 0.09] },
  { table: "demo.supply.shipments", from: 20, to: 18, breaks: ["valid_postcode", 0.012], value: "00000" },
  { table: "demo.web.page_views", from: 26, to: 24, breaks: ["not_a_bot", 0.062] },
  { table: "demo.marketing.funnel", from: 25, to: 24, breaks: ["matches_source_totals", 0.002] },
  { table: "demo.billing.payments", from: 13, to: 13, crashes: true },
  { table: "demo.core.order_facts", from: 13, to: 13, crashes: true },
  { table: "demo.billing.refunds", from: 41, to: 40, breaks: ["non_negative_amount", 0.004], value: "-19.90" },
  { table: "demo.core.customer_profiles", from: 58, to: 53, breaks: ["unique_customer_id", 0.0002] },
  { table: "demo.marketing.segments", from: 58, to: 53, breaks: ["unique_customer_id", 0.0002] },
  { table: "demo.supply.purchase_orders", from: 73, to: 69, breaks: ["known_supplier", 0.09] },
];
