import * as z from "zod";
import { ConnectionName, WAREHOUSE_ENGINES } from "@/lib/model/connection";
import { Text } from "@/lib/model/fields";
import { Flag, IsoTime } from "./common";

export const ENGINES = [...WAREHOUSE_ENGINES, "kafka"] as const;

export const ConnectionTest = z.object({
  ok: z.boolean(),
  sentence: z.string().describe("What it reached, or why not."),
  at: IsoTime,
});
export type ConnectionTest = z.output<typeof ConnectionTest>;

export const ConnectionUse = z.object({
  by: z.string().describe("A dataset, or something else that reads through it."),
  what: z.string().describe("What for."),
  href: z.string().describe("Its page."),
});
export type ConnectionUse = z.output<typeof ConnectionUse>;

export const ConnectionView = z.object({
  name: z.string(),
  engine: z.enum(ENGINES).nullable().describe("Null when its URL has a fault."),
  address: z.string().nullable().describe("Its URL without the secrets."),
  hasSecret: z.boolean(),
  fault: z.string().nullable().describe("What is wrong with the URL in its variable."),
  variable: z.string().nullable().describe("The environment variable that it comes from. Such a one is read-only."),
  stored: z
    .object({ at: IsoTime, by: z.string() })
    .nullable()
    .describe("When it was last saved. Beside a `variable`, the saved one is not used."),
  lastTest: ConnectionTest.nullable(),
  uses: z.array(ConnectionUse),
});
export type ConnectionView = z.output<typeof ConnectionView>;

export const OneConnection = z.object({ name: ConnectionName });
export type OneConnection = z.output<typeof OneConnection>;

const Url = Text.trim().min(1, "is empty").describe("It may hold the secret, percent-encoded.");
const Secret = Text.optional().describe("The password or token as it is, in place of the URL's. Empty for none.");

export const ConnectionDraft = z.strictObject({ url: Url, secret: Secret });
export type ConnectionDraft = z.output<typeof ConnectionDraft>;

export const NewConnection = ConnectionDraft.extend(OneConnection.shape);
export type NewConnection = z.output<typeof NewConnection>;

export const ConnectionChange = NewConnection.partial({ url: true });
export type ConnectionChange = z.output<typeof ConnectionChange>;

export const ConnectionRemoval = OneConnection.extend({
  force: Flag.default(false).describe("Remove it even while it is in use."),
});
export type ConnectionRemoval = z.output<typeof ConnectionRemoval>;

export const SealedConnection = z.object({
  name: z.string(),
  sealed: z.string().describe("Its URL, which only the server's key opens."),
});
export type SealedConnection = z.output<typeof SealedConnection>;
