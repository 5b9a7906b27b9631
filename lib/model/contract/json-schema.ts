import * as z from "zod";
import { Contract } from "./schema";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The JSON Schema that editors complete and check contracts with. Draft 7 is the one that they all read. */
export function contractJsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(Contract, {
    io: "input",
    target: "draft-7",
    override({ jsonSchema }): void {
      // Some editors compile patterns without the Unicode flag, and would then refuse every name with a "p" in it.
      if (jsonSchema.pattern?.includes("\\p{")) delete jsonSchema.pattern;
    },
  });
  const columns = schema.properties?.columns as JsonSchema;
  const column = columns.additionalProperties as JsonSchema;
  // A column may be only its type, or only its name.
  columns.additionalProperties = { ...column, type: ["object", "string", "null"] } as unknown as JsonSchema;
  return { title: "Sluice contract", ...schema };
}
