// `npm run bench` runs all of these. `npm run bench -- requests lineage` runs one, on the cases that hold a word.
import { availableParallelism, cpus } from "node:os";
import { benchBackup } from "./backup";
import { benchBrowser } from "./browser/main";
import { benchChecks } from "./checks/main";
import { benchCommands } from "./commands/main";
import { benchDiff } from "./diff/main";
import { benchGate } from "./gate";
import { benchImporters } from "./importers/main";
import { benchIncidents } from "./incidents";
import { benchIngest } from "./ingest";
import { benchMarquez } from "./marquez/main";
import { benchMonitors } from "./monitors";
import { benchProfiles } from "./profiles";
import { benchQuarantine } from "./quarantine";
import { benchReaders } from "./readers/main";
import { benchRequests } from "./requests/main";
import { benchSchedule } from "./schedule";
import { benchSchemas } from "./schemas";
import { benchStreams } from "./streams/main";
import { benchWarehouse } from "./warehouse/main";

const BENCHMARKS: Record<string, (only?: string) => Promise<void>> = {
  ingest: benchIngest,
  requests: benchRequests,
  browser: benchBrowser,
  readers: benchReaders,
  checks: benchChecks,
  quarantine: benchQuarantine,
  monitors: benchMonitors,
  profiles: benchProfiles,
  commands: benchCommands,
  incidents: benchIncidents,
  gate: benchGate,
  schedule: benchSchedule,
  schemas: benchSchemas,
  importers: benchImporters,
  streams: benchStreams,
  diff: benchDiff,
  warehouse: benchWarehouse,
  marquez: benchMarquez,
  backup: benchBackup,
};

const [chosen, only] = process.argv.slice(2);
if (chosen && !(chosen in BENCHMARKS)) throw new Error(`Choose one of: ${Object.keys(BENCHMARKS).join(", ")}`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const [name, run] of Object.entries(BENCHMARKS)) if (name === (chosen ?? name)) await run(only);
