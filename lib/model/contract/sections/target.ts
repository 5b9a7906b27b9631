import * as z from "zod";
import { Label } from "@/lib/model/fields";

export const TARGET_KEYS = {
  target: z
    .strictObject({ path: Label })
    .optional()
    .describe("A folder that gets one Parquet file of accepted rows for each delivery."),
};
