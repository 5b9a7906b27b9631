import { pythonWith } from "@/scripts/python";
import { type Entrant, lapOf, timeProcess } from "./entrant";
import { type Job, writeWorkFile } from "./job";

export interface Peer {
  tool: string;
  script: string;
  packages: string[];
  /** Where the best depends on the case, all are tried and the quickest is kept. A script names what else was tried. */
  setUps(job: Job): string[];
}

export const CAP_SECONDS = 60;

export const PEERS: Peer[] = [
  {
    tool: "Soda Core",
    script: "run_soda",
    packages: ["soda-core==4.28.0", "soda-duckdb==4.28.0", "duckdb==2.0.1"],
    // Routing needs row numbers, which a view of a CSV file lacks.
    setUps: ({ format, work }) => (format === "csv" && work === "write" ? ["table"] : ["view", "table"]),
  },
  {
    tool: "Great Expectations",
    script: "run_gx",
    packages: ["great-expectations==1.25.0", "pandas==3.1.2", "pyarrow==27.0.0"],
    setUps: () => ["pandas"],
  },
  {
    tool: "Pandera",
    script: "run_pandera",
    packages: ["pandera[polars]==0.37.1", "polars==2.2.0"],
    setUps: () => ["polars"],
  },
];

const ENVIRONMENT = {
  SODA_CORE_TELEMETRY_ENABLED: "false",
  GX_ANALYTICS_ENABLED: "false",
  // pip has compiled the packages, so this only keeps __pycache__ out of the source tree.
  PYTHONDONTWRITEBYTECODE: "1",
};

export function peerEntrants(peer: Peer, job: Job, capSeconds = CAP_SECONDS): Entrant[] {
  const jobFile = writeWorkFile("job.json", JSON.stringify(job));
  const command = [pythonWith(peer.packages), `bench/checks/peers/${peer.script}.py`, jobFile];
  return peer.setUps(job).map((setUp) => ({
    tool: peer.tool,
    setUp,
    run: () => lapOf(timeProcess([...command, setUp], { env: ENVIRONMENT, capSeconds })),
  }));
}
