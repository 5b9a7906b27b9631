// A Databricks table comes as CSV, JSON, JSON lines or an answer of the SQL Statement Execution API.

import * as z from "zod";
import { eachRecord, isObject, type JsonObject, type Located, tryJson } from "@/lib/importers/documents";
import { Label } from "@/lib/model/fields";
import { nestingFault, TOO_DEEP } from "@/lib/model/json-nesting";
import { isStatement, readStatement, statementColumns } from "./statement";

/** For `Format.recognises`. It sees through a statement response. */
export function hasColumn(first: JsonObject, name: string): boolean {
  return statementColumns(first)?.includes(name) ?? name in first;
}

/** An export's rows. What a statement response admits to leaving out is added to `notes`. */
export function* exportRows(documents: Iterable<Located>, notes: Set<string>): Generator<Located> {
  for (const record of eachRecord(documents)) {
    if (isObject(record.value) && isStatement(record.value)) {
      const statement = readStatement(record);
      for (const note of statement.notes) notes.add(note);
      yield* statement.rows;
    } else yield record;
  }
}

/** SQL and CSV exports give nested columns as JSON text, and the REST API gives them as objects. */
export function embedded<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null | undefined> {
  return z
    .preprocess((cell, context) => {
      if (typeof cell !== "string") return cell;
      const value = tryJson(cell || "null");
      if (value !== undefined) return value;
      context.addIssue(
        nestingFault(cell) ? `is ${TOO_DEEP}` : "is not valid JSON. It was cut off, or needs to_json(...) in the query",
      );
      return z.NEVER;
    }, schema.nullish())
    .optional();
}

/** Some exports write a null as empty text. */
export const OptionalName = Label.or(z.literal("").transform(() => null)).nullish();
