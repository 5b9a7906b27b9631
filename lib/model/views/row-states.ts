import * as z from "zod";

export const Closed = z.object({
  released: z.number(),
  superseded: z.number(),
  discarded: z.number(),
  expired: z.number(),
});

/** These add up to the rows quarantined. */
export const RowStates = Closed.extend({
  pending: z.number(),
  releasing: z.number(),
  external: z.number().describe("Counted by the load, but held elsewhere."),
});
export type RowStates = z.output<typeof RowStates>;

export const Settlement = z
  .enum(["settled", "open", "unreconciled", "external", "stopped", "replaced"])
  .describe("`settled` only when no row is pending, releasing or external, and every reconciliation holds.");
export type Settlement = z.output<typeof Settlement>;
