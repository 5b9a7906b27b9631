// `npm run bench` runs all of these. `npm run bench -- pages lineage` runs one, on the cases that hold a word.
import { availableParallelism, cpus } from "node:os";
import { benchChecks } from "./checks/main";
import { benchIngest } from "./ingest";
import { benchPages } from "./pages";

const BENCHMARKS: Record<string, (only?: string) => Promise<void>> = {
  ingest: benchIngest,
  pages: benchPages,
  checks: benchChecks,
};

const [chosen, only] = process.argv.slice(2);
if (chosen && !(chosen in BENCHMARKS)) throw new Error(`Choose one of: ${Object.keys(BENCHMARKS).join(", ")}`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const [name, run] of Object.entries(BENCHMARKS)) if (name === (chosen ?? name)) await run(only);
