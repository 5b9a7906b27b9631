// A named way into another system. Its URL holds the secrets, so only the name is ever shown.
import * as z from "zod";

export const WAREHOUSE_ENGINES = ["postgresql", "trino", "databricks"] as const;
export type WarehouseEngine = (typeof WAREHOUSE_ENGINES)[number];
export type Engine = WarehouseEngine | "kafka";

/** It has to fit the name of an environment variable. */
export const ConnectionName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9_]{0,62}$/, "takes up to 63 letters, digits and underscores, and starts with a letter");

export interface Connection {
  name: string;
  url: string;
}

/** Throws, saying how to add it, when there is none of that name. */
export type FindConnection = (name: string) => Promise<Connection>;
