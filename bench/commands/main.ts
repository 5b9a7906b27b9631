// The commands that no other benchmark times, as whole processes. `npm run bench -- commands small` takes one size.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatCount } from "@/lib/model/format";
import { startPostgres } from "@/scripts/postgres";
import { percentile, printTable } from "../measure";
import { makeInputs } from "./inputs";
import { tour } from "./tour";

const SIZES = { small: 1000, large: 100_000, tenfold: 1_000_000 };
const TURNS = 3;

export async function benchCommands(only?: string): Promise<void> {
  const sizes = Object.entries(SIZES).filter(([name]) => name === (only ?? name));
  if (sizes.length === 0) throw new Error(`Choose one of: ${Object.keys(SIZES).join(", ")}`);
  const postgres = await startPostgres();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sluice-bench-")));
  const table = new Map<string, Record<string, string>>();
  try {
    for (const [name, rows] of sizes) {
      console.error(name);
      const inputs = await makeInputs(folder, postgres.url, rows);
      const tours: Map<string, number>[] = [];
      while (tours.length < TURNS) tours.push(await tour(folder, postgres.url, inputs));
      for (const command of tours[0]?.keys() ?? []) {
        const seconds = tours.map((times) => times.get(command) ?? Number.NaN);
        const cell = { [`${formatCount(rows)} rows`]: percentile(seconds, 0.5).toFixed(2) };
        table.set(command, { Command: command, ...table.get(command), ...cell });
      }
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
    postgres.stop();
  }
  printTable(`Commands: median seconds of ${TURNS} whole processes`, [...table.values()]);
}
