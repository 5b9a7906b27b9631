import type { FieldDef } from "pg";
import { columnOf, respell } from "@/lib/engine/warehouse/connectors/cells";
import type { Connect } from "@/lib/engine/warehouse/connectors/driver";
import type { Cell } from "@/lib/engine/warehouse/warehouse";
import { SPELLINGS } from "./cells";
import { parseCopyText, startCopy } from "./copy";
import { postgresqlError } from "./errors";
import { openLink } from "./link";
import { describeFields } from "./protocol";

function spell(rows: Cell[][], fields: FieldDef[]): Cell[][] {
  return respell(
    rows,
    fields.map(({ dataTypeID }) => SPELLINGS[dataTypeID]),
  );
}

function typeNamesSql(fields: FieldDef[]): string {
  const types = fields.map(({ dataTypeID }) => dataTypeID);
  const modifiers = fields.map(({ dataTypeModifier }) => dataTypeModifier);
  return `SELECT pg_catalog.format_type(type, nullif(modifier, -1))
    FROM unnest('{${types}}'::oid[], '{${modifiers}}'::int[]) AS fields (type, modifier)`;
}

export const connect: Connect = async (address, options, opening) => {
  const { client, run, close } = await openLink(address, options, opening);

  async function attempt<Result>(
    signal: AbortSignal,
    send: () => Promise<Result>,
    isCompiled = false,
  ): Promise<Result> {
    let hasParsed = isCompiled;
    const noteParsed = (): void => {
      hasParsed = true;
    };
    client.connection.once("parseComplete", noteParsed);
    try {
      return await run(signal, send);
    } catch (error) {
      // A statement that writes has rows' values in it, which the parser casts.
      const mayQuoteRows = options.writable && (error as { code?: string }).code?.startsWith("22");
      throw postgresqlError(error, !hasParsed && !mayQuoteRows);
    } finally {
      client.connection.off("parseComplete", noteParsed);
    }
  }

  async function query(text: string, signal: AbortSignal): Promise<Cell[][]> {
    // The extended protocol takes exactly one statement.
    const statement = { text, rowMode: "array", queryMode: "extended" } as const;
    const { rows, fields } = await attempt(signal, () => client.query<Cell[]>(statement));
    return spell(rows, fields);
  }

  async function* copyOut<Page>(
    select: string,
    signal: AbortSignal,
    read: (text: string, fields: FieldDef[]) => Page,
  ): AsyncIterable<Page> {
    // This also proves that it is one whole statement, which cannot break out of COPY's brackets.
    const fields = await attempt(signal, () => describeFields(client, select));
    if (fields.length === 0) return void (await query(select, signal));
    signal.throwIfAborted();
    const { texts, ended } = startCopy(client, select);
    const leaving = new AbortController();
    const leave = (): void => {
      leaving.abort();
      texts.destroy();
    };
    signal.addEventListener("abort", leave);
    const outcome = attempt(leaving.signal, () => ended, true);
    const settled = Promise.allSettled([outcome, ended]);
    try {
      for await (const text of texts) yield read(text, fields);
      await outcome;
    } finally {
      leave();
      await settled;
    }
  }

  return {
    query,
    close,
    async describe(select, signal) {
      const fields = await attempt(signal, () => describeFields(client, select));
      const types = await query(typeNamesSql(fields), signal);
      return fields.map(({ name }, index) => columnOf(name, types[index]?.[0] ?? ""));
    },
    stream: (select, signal) =>
      copyOut(select, signal, (text, fields) => spell(parseCopyText(text, fields.length), fields)),
    copy: (select, signal) => copyOut(select, signal, (text) => text),
  };
};
