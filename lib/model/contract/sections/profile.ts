import * as z from "zod";
import { Flag } from "@/lib/model/contract/values";
import { Label } from "@/lib/model/fields";

const Settings = z.strictObject(
  { segment: Label.optional().describe("Also profile the rows for each value of this column, like a country.") },
  { error: ({ code }) => (code === "invalid_type" ? "must be true, or a map like { segment: country }" : undefined) },
);

function asSettings(value: unknown): unknown {
  const flag = Flag.safeParse(value);
  if (!flag.success) return value;
  return flag.data ? {} : undefined;
}

export const PROFILE_KEYS = {
  profile: z
    .preprocess(asSettings, Settings.optional())
    .optional()
    .meta({
      description: "Profile the columns with each check, and watch them for drift.",
      type: ["object", "boolean"],
    }),
};
