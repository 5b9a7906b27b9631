// The only rows that leave the warehouse: a load's quarantined ones, or a stopped load's sample.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { RowRule } from "@/lib/engine/duckdb/classify";
import { SAMPLE_ROWS } from "@/lib/engine/duckdb/outputs";
import type { Rule } from "@/lib/model/contract/rules";
import type { QuarantinedRow } from "@/lib/model/report";
import type { Evaluated } from "./evaluate";
import { flagRows } from "./flags";
import type { Pushdown } from "./pushdown";

interface Selection {
  from: string;
  /** Those that a row's reasons are among. */
  rules: RowRule[];
  /** A row is taken if it breaks one of these. */
  chosen: Rule[];
  limit?: number;
}

async function* selectRows(
  pushdown: Pushdown,
  { from, rules, chosen, limit }: Selection,
): AsyncIterable<QuarantinedRow[]> {
  const { warehouse, table, contract, source, findings } = pushdown;
  const broken = rules.filter((rule) => findings.get(rule)?.failed);
  const wanted = broken.filter((rule) => chosen.includes(rule));
  if (wanted.length === 0 || limit === 0) return;
  const { relation, flagOf, breaksAny } = flagRows(pushdown, from, broken, true);
  const keep = contract.quarantine.keep?.map((name) => name.toLowerCase());
  const columns = table.columns.filter(({ name }) => keep?.includes(name.toLowerCase()) ?? true);
  // A value that did not fit its type is given as the table has it.
  const values = columns.flatMap(({ sql, raw, mistyped }) =>
    raw ? [sql, `CASE WHEN ${mistyped} THEN ${raw} END`] : sql,
  );
  const select = `SELECT ${[...broken.map(flagOf), ...values].map((value, index) => `${value} AS c${index}`).join(", ")}
    FROM ${relation} flagged WHERE ${breaksAny(wanted)} ${limit ? `LIMIT ${limit}` : ""}`;
  for await (const page of warehouse.stream(select)) {
    yield page.map((cells) => {
      let at = broken.length;
      const entries = columns.map(({ name, raw }) => {
        const value = cells[at++];
        return [name, (raw ? cells[at++] : undefined) ?? value ?? null];
      });
      const reasons = broken.flatMap(({ name }, index) => (cells[index] === "true" ? name : []));
      return { reasons, origin: source.table, values: Object.fromEntries(entries) };
    });
  }
}

/** Writes one line for each row, as a run record has it, and gives their number. */
export async function writeHeldRows(
  pushdown: Pushdown,
  { early, late, remaining }: Evaluated,
  stoppedBy: Rule[],
  path: string,
): Promise<number> {
  const from = pushdown.table.rows(pushdown.scope.where);
  const isStopped = stoppedBy.length > 0;
  const chosen = early.filter(({ action }) => (isStopped ? action !== "warn" : action === "quarantine"));
  // The rows that stopped the load come first.
  const selections: Selection[] = [
    ...(isStopped ? [{ from: remaining, rules: late, chosen: stoppedBy }] : []),
    { from, rules: early, chosen },
  ];
  let written = 0;
  await pipeline(
    async function* () {
      for (const selection of selections) {
        for await (const rows of selectRows(pushdown, {
          ...selection,
          limit: isStopped ? SAMPLE_ROWS - written : undefined,
        })) {
          written += rows.length;
          yield rows.map((row) => `${JSON.stringify(row)}\n`).join("");
        }
      }
    },
    createWriteStream(path, { mode: 0o600 }),
  );
  return written;
}
