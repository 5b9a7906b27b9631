import * as z from "zod";
import { GATE_OPTIONS } from "@/lib/model/gate/terms";

export const GATE_KEYS = {
  gate: z
    .strictObject({
      closeOn: z
        .preprocess((given) => (typeof given === "string" ? [given] : given), z.array(z.enum(GATE_OPTIONS)))
        .describe("learned: a learned verdict of stale or incomplete. unpublished: a delivery that never loaded."),
    })
    .optional()
    .describe("What closes the gate beside the stated checks, here and downstream."),
};
