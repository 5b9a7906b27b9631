// A repair's SQL expressions. They are given only the columns that they may read, so no trick can reach another.
import { vetPieces } from "@/lib/engine/duckdb/confine";
import { guessColumns, withGuesses } from "@/lib/engine/duckdb/guesses";
import { RAW, ROW } from "@/lib/engine/duckdb/read/table";
import { QueryError, type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import { wordsIn } from "@/lib/engine/plan";
import { anyOf, enclose, quoteName, quoteText } from "@/lib/engine/sql";
import { columnsOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { stageRows } from "./stage";
import { typeRows } from "./typing";

export interface Computing extends Pick<SessionOptions, "limits"> {
  contract: Contract | undefined;
  expressions: Record<string, string>;
  readable: string[];
  /** One BatchRow a line. */
  rowsFile: string;
  /** Gets `{ id, values }` for each row on which no expression fails. */
  resultsFile: string;
}

/** A one-item list is NULL where the expression throws, and holds a NULL where that is its value. */
async function tryOver(session: Session, sql: string, relation: string): Promise<string | QueryError> {
  const select = `SELECT ${ROW}, TRY([CAST(${enclose(sql)} AS VARCHAR)]) AS result FROM ${relation}`;
  const results = session.newName("results");
  return session.run(`CREATE TEMP TABLE ${results} AS ${select}`).then(
    () => results,
    (error: unknown) => {
      if (error instanceof QueryError) return error;
      throw error;
    },
  );
}

/**
 * Values are text, but `amount * -1` needs a number and `replace(amount, ',', '.')` the text. So a row is tried with
 * its types if its values fit them, and as text if that gives nothing.
 */
export function computeValues({
  contract,
  expressions,
  readable,
  rowsFile,
  resultsFile,
  limits,
}: Computing): Promise<void> {
  const options = { limits, files: [rowsFile], outputFiles: [resultsFile], timezone: contract?.timezone ?? "UTC" };
  return withSession(options, async (session) => {
    const entries = Object.entries(expressions);
    const faults = await vetPieces(
      session,
      entries.map(([, sql]) => ({ sql, isExpression: true })),
      [],
    );
    const staged = await stageRows(session, rowsFile, readable);
    const request = {
      source: { path: "" },
      files: [],
      mentioned: [],
      declared: new Map([...(contract ? columnsOf(contract) : [])].filter(([name]) => readable.includes(name))),
    };
    const table = await typeRows(session, staged, request, contract?.source);
    const guesses = await guessColumns(session, table, readable, request);
    const asText = `(SELECT ${[`id AS ${ROW}`, ...staged.columns.map((name, index) => `c${index} AS ${quoteName(name)}`)].join(", ")} FROM ${staged.relation})`;

    const results: string[] = [];
    for (const [index, [column, sql]] of entries.entries()) {
      const refuse = (why: string): SluiceError =>
        new SluiceError("invalid", `The expression for ${column} cannot run. ${why}`);
      if (faults[index])
        throw refuse(faults[index].replace(/a contract's SQL may only.*/, "it may only read its own row."));
      const words = new Set(wordsIn([sql]).map((word) => word.toLowerCase()));
      const misfit = anyOf(table.columns.map(({ name, mistyped }) => words.has(name.toLowerCase()) && mistyped));
      const fitting = `(SELECT * EXCLUDE (${RAW}) FROM ${withGuesses(table.relation, guesses)} WHERE NOT ${misfit})`;
      const tries = [await tryOver(session, sql, fitting), await tryOver(session, sql, asText)];
      const tables = tries.filter((each) => typeof each === "string");
      if (tables.length === 0) throw refuse((tries[0] as QueryError).message);
      const ranked = tables.map((name, rank) => `SELECT *, ${rank} AS rank FROM ${name} WHERE result IS NOT NULL`);
      results.push(
        `JOIN (SELECT ${ROW}, arg_min(result, rank) AS r${index} FROM (${ranked.join(" UNION ALL ")}) GROUP BY 1) USING (${ROW})`,
      );
    }
    const values = entries.map(([column], index) => `${quoteText(column)}, r${index}[1]`);
    await session.run(`
      COPY (SELECT ${ROW} AS id, json_object(${values.join(", ")}) AS "values" FROM (SELECT id AS ${ROW} FROM ${staged.relation}) ${results.join(" ")})
      TO ${quoteText(resultsFile)} (FORMAT json)`);
  });
}
