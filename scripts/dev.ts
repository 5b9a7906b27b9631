// Serves the pages with hot reloading.
import { parseArgs } from "node:util";
import { serve } from "@/cli/serve";

// Work in progress must not migrate the store of the developer's real Sluice.
process.env.SLUICE_DATA_DIR ||= ".sluice";

const { values } = parseArgs({
  options: {
    demo: { type: "boolean" },
    port: { type: "string", default: process.env.PORT || "3000" },
    host: { type: "string", default: "127.0.0.1" },
  },
});
await serve({ ...values, dev: true });
