// The rows of the contracted feed, as a profile. Last night one country was missing, and another came without tax.
import { compareText, groupBy, sumOf } from "@/lib/model/collections";
import type { ColumnProfile, Part, Profile } from "@/lib/model/profile/schema";
import { summarise, talliesOf } from "@/lib/model/profile/summarise";
import { DAY, isoTime } from "@/lib/model/time";

interface Night {
  at: number;
  /** In days. */
  age: number;
  rows: number;
}

/** Amounts are in cents. */
interface Invoice {
  id: number;
  at: number;
  country: string;
  net: number;
  tax: number;
}

/** Each with its share of the invoices in percent, and its rate of tax. */
const COUNTRIES = Object.entries({
  DE: [27, 0.19],
  FR: [21, 0.2],
  GB: [16, 0.2],
  IT: [10, 0.22],
  ES: [9, 0.21],
  PL: [6, 0.23],
  NL: [4, 0.21],
  SE: [4, 0.25],
  IE: [3, 0.23],
} as const).flatMap(([country, [share, rate]]) => Array.from({ length: share }, () => ({ country, rate })));
const [MISSING, UNTAXED] = ["NL", "FR"];
const WITHOUT_EMAIL = 0.0004;

function invoicesOf({ at, age, rows }: Night): Invoice[] {
  let state = 1 + age * 7919;
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const countries = COUNTRIES.filter(({ country }) => age > 0 || country !== MISSING);
  return Array.from({ length: rows }, (_, index) => {
    const { country, rate } = countries[Math.floor(random() * countries.length)] as (typeof COUNTRIES)[number];
    const net = Math.round(28_000 * Math.exp(1.3 * (random() + random() + random() - 1.5)));
    const second = Math.floor(((random() + random()) * DAY) / 2000);
    const tax = age === 0 && country === UNTAXED ? 0 : Math.round(net * rate);
    return { id: 4_100_000 - age * 8000 + index, at: at - (at % DAY) - DAY + second * 1000, country, net, tax };
  });
}

function columnOf(
  column: Pick<ColumnProfile, "name" | "type" | "kind">,
  sorted: string[],
  measured: object = {},
): ColumnProfile {
  const tallies = talliesOf(sorted);
  const counts = { nulls: 0, misfits: 0, nonFinite: 0, distinct: tallies.length, distinctIsEstimate: false };
  return { ...column, ...counts, values: summarise(column, tallies, { sampled: false, ...measured }) };
}

function partOf(invoices: Invoice[]): Part {
  const rows = invoices.length;
  const sorted = (read: (invoice: Invoice) => number): number[] => [...Float64Array.from(invoices.map(read)).sort()];
  const number = (name: string, type: string, places: number, read: (invoice: Invoice) => number): ColumnProfile => {
    const numbers = sorted(read).map((units) => units / 10 ** places);
    const mean = (sumOf(numbers) / rows).toFixed(places + 1);
    return columnOf(
      { name, type, kind: "number" },
      numbers.map((each) => each.toFixed(places)),
      { mean },
    );
  };
  const times = sorted(({ at }) => at).map((at) => isoTime(at).replace(".000", ""));
  const countries = invoices.map(({ country }) => country).sort(compareText);
  const nulls = Math.round(rows * WITHOUT_EMAIL);
  const columns = [
    number("invoice_id", "bigint", 0, ({ id }) => id),
    columnOf({ name: "created_at", type: "timestamp", kind: "time" }, times),
    columnOf({ name: "country", type: "text", kind: "text" }, countries, {
      minLength: 2,
      maxLength: 2,
      hasOnePattern: true,
    }),
    number("net", "decimal(12,2)", 2, ({ net }) => net),
    number("tax", "decimal(12,2)", 2, ({ tax }) => tax),
    number("gross", "decimal(12,2)", 2, ({ net, tax }) => net + tax),
    {
      ...columnOf({ name: "email", type: "text", kind: "text" }, []),
      nulls,
      distinct: Math.floor((rows - nulls) * 0.83),
    },
  ];
  return { rows, columns };
}

/** Only the nights that are compared first have segments, which keeps loading quick. */
export function profileInvoices(night: Night): Profile {
  const invoices = invoicesOf(night);
  if (night.age > 1) return partOf(invoices);
  const items = Array.from(
    groupBy(invoices, ({ country }) => country),
    ([name, some]) => {
      const { rows, columns } = partOf(some);
      return { name, rows, columns: columns.filter((column) => column.name !== "country") };
    },
  );
  return { ...partOf(invoices), segments: { by: "country", items: items.sort((a, b) => b.rows - a.rows), more: 0 } };
}
