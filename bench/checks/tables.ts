// The benchmark's tables: how each column is made and what is asked of it, in terms that belong to no tool.
export type Check = { name: string; column: string } & (
  | { test: "required" | "unique" }
  | { test: "allowed"; allowed: string[] }
  | { test: "range"; min: number; max: number }
  | { test: "length"; min: number; max: number }
  | { test: "pattern"; pattern: string }
  | { test: "notBefore"; other: string }
);

export interface Column {
  name: string;
  type: "integer" | "bigint" | "double" | "text" | "timestamp";
  /** Its value in row `i`. */
  sql: string;
  checks: Check[];
}

export interface Shape {
  rows: number;
  width: "narrow" | "30 checks" | "200 columns";
  /** Integer keys are shuffled serial numbers, sparse ones are spread over 63 bits, and text ones are UUIDs. */
  key: "integer" | "sparse" | "text";
}

export const KEY = "id";

const STATUSES = ["placed", "paid", "packed", "shipped", "returned"];
const SHUFFLING_PRIME = 2_654_435_761;

/** A hash rather than random(), so that the values do not depend on which thread made them. */
function draw(seed: string, below: number): string {
  return `(hash(hash(i) // 2 + hash('${seed}') // 2) % ${below})::BIGINT`;
}

function rarely(seed: string, bad: string, good: string): string {
  return `CASE WHEN ${draw(seed, 1000)} = 0 THEN ${bad} ELSE ${good} END`;
}

function required({ name, type, sql, checks }: Column): Column {
  const check: Check = { name: `${name}_required`, column: name, test: "required" };
  return { name, type, sql: rarely(check.name, "NULL", sql), checks: [check, ...checks] };
}

function checked(type: Column["type"], check: Check, bad: string, good: string): Column {
  return { name: check.column, type, sql: rarely(check.name, bad, good), checks: [check] };
}

/** A key repeats once at most, half a file later. Tools that count both rows of a pair can then be halved. */
function key({ rows, key }: Shape): Column {
  const half = Math.ceil(rows / 2);
  const row = `(CASE WHEN i >= ${half} AND ${draw("repeat", 500)} = 0 THEN i - ${half} ELSE i END)`;
  const sql = {
    integer: `${row} * ${SHUFFLING_PRIME} % ${rows} + 1`,
    sparse: `hash(${row}) >> 1`,
    text: `md5(${row}::TEXT)::UUID`,
  }[key];
  const checks: Check[] = [{ name: "unique_key", column: KEY, test: "unique" }];
  return required({ name: KEY, type: key === "text" ? "text" : "bigint", sql, checks });
}

function customer(name: string): Column {
  return required({ name, type: "bigint", sql: draw(name, 1_000_000), checks: [] });
}

function status(column: string): Column {
  const check: Check = { name: `${column}_allowed`, column, test: "allowed", allowed: STATUSES };
  return checked("text", check, "'lost'", `['${STATUSES.join("', '")}'][${draw(column, STATUSES.length)} + 1]`);
}

function quantity(column: string): Column {
  const check: Check = { name: `${column}_range`, column, test: "range", min: 1, max: 100 };
  return checked("integer", check, "0", `${draw(column, 100)} + 1`);
}

function amount(column: string): Column {
  const check: Check = { name: `${column}_range`, column, test: "range", min: 0, max: 10_000 };
  return checked("double", check, "-19.99", `${draw(column, 1_000_000)} / 100`);
}

function email(column: string): Column {
  const pattern = "^[a-z0-9.]+@[a-z0-9.]+[.][a-z]+$";
  const check: Check = { name: `${column}_pattern`, column, test: "pattern", pattern };
  return checked("text", check, "'none'", `'user' || ${draw(column, 5_000_000)} || '@example.com'`);
}

function postcode(column: string): Column {
  const check: Check = { name: `${column}_length`, column, test: "length", min: 4, max: 8 };
  return checked("text", check, "'N'", `'N' || (${draw(column, 90_000)} + 100)`);
}

function orderAndShipment(): Column[] {
  const ordered = `TIMESTAMP '2026-01-01' + to_seconds(${draw("ordered_at", 365 * 86_400)})`;
  const shipped = `${ordered} + to_seconds(${draw("shipped_at", 5 * 86_400)})`;
  const check: Check = { name: "shipped_after_order", column: "shipped_at", test: "notBefore", other: "ordered_at" };
  return [
    { name: "ordered_at", type: "timestamp", sql: ordered, checks: [] },
    checked("timestamp", check, `${ordered} - INTERVAL 1 DAY`, shipped),
  ];
}

export function tableOf(shape: Shape): Column[] {
  if (shape.width === "narrow")
    return [
      key(shape),
      customer("customer_id"),
      required(status("status")),
      quantity("quantity"),
      amount("amount"),
      required(email("email")),
      postcode("postcode"),
      ...orderAndShipment(),
    ];
  if (shape.width === "30 checks") {
    const filled = [
      ...["status", "channel", "payment"].map(status),
      ...["quantity", "parcels", "items"].map(quantity),
      ...["amount", "discount", "tax"].map(amount),
      email("email"),
      ...["postcode", "billing_postcode"].map(postcode),
    ];
    return [key(shape), customer("customer_id"), customer("store_id"), ...filled.map(required), ...orderAndShipment()];
  }
  const kinds = Object.entries({ customer, status, quantity, amount, postcode });
  const groups = Array.from({ length: 40 }, (_, group) => kinds.map(([kind, make]) => make(`${kind}_${group}`)));
  return [key(shape), ...groups.flat()].slice(0, 200);
}
