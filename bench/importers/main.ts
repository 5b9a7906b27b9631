// Each importer through `sluice import` and a real server on an empty store, while someone keeps opening a page.
// The word chooses cases and sizes: `npm run bench -- importers "lakeflow tenth"`.
import { execFile } from "node:child_process";
import { createWriteStream, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { formatCount } from "@/lib/model/format";
import type { ImportAccount } from "@/lib/model/views/imports";
import { percentile, printTable, timed } from "../measure";
import { peakMibOf, type Server, withServer } from "../server";
import { CASES, type ImportCase } from "./cases";
import { benchPolling } from "./polling";

const SIZES = {
  small: (): number => 100,
  tenth: (full: number): number => full / 10,
  full: (full: number): number => full,
};
const PAGE = "/datasets";
const PAGE_EVERY_MS = 250;

async function sluiceImport(dataDir: string, file: string, flags: string[] = []): Promise<ImportAccount> {
  const env = { ...process.env, SLUICE_DATA_DIR: dataDir, SLUICE_URL: "", SLUICE_TOKEN: "" };
  const command = ["dist/sluice.js", "import", "--json", file, ...flags];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env });
  return JSON.parse(stdout).files[0].account;
}

function childrenPeakMib(pid: number): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return Math.max(0, ...children.map((child) => peakMibOf(Number(child)) || 0));
  } catch {
    // It ended between the two reads.
    return 0;
  }
}

async function watch(server: Server, until: AbortSignal): Promise<{ pages: number[]; parserMib: number }> {
  const pages: number[] = [];
  let parserMib = 0;
  const sampler = setInterval(() => (parserMib = Math.max(parserMib, childrenPeakMib(server.pid))), 50);
  while (!until.aborted) {
    pages.push(await timed(() => server.send("GET", PAGE)));
    await sleep(PAGE_EVERY_MS);
  }
  clearInterval(sampler);
  return { pages, parserMib };
}

async function measure(
  { name, write, before, flags }: ImportCase,
  records: number,
  folder: string,
): Promise<Record<string, string>> {
  const [dataDir, file] = [join(folder, "data"), join(folder, "input")];
  return withServer(dataDir, async (server) => {
    if (before) {
      await pipeline(before(records), createWriteStream(file));
      await sluiceImport(dataDir, file);
    }
    await pipeline(write(records), createWriteStream(file, { highWaterMark: 1 << 20 }));
    // The first request to each loads its code.
    for (const path of [PAGE, "/api/v1/overview"]) await server.send("GET", path);
    const done = new AbortController();
    const watching = watch(server, done.signal);
    const ms = await timed(async () => {
      const { lines } = await sluiceImport(dataDir, file, flags);
      if (!lines.some(({ added }) => added > 0)) throw new Error(`${name} added nothing`);
    }).finally(() => done.abort());
    const { pages, parserMib } = await watching;
    return {
      File: name,
      Records: formatCount(records),
      MB: (statSync(file).size / 1e6).toFixed(1),
      Seconds: (ms / 1000).toFixed(1),
      "Records/s": formatCount((records * 1000) / ms),
      "Page ms: median, p95, worst": [0.5, 0.95, 1].map((share) => percentile(pages, share).toFixed(0)).join(", "),
      "Server MiB": formatCount(server.peakMib()),
      "Parser MiB": parserMib > 0 ? formatCount(parserMib) : "–",
    };
  });
}

export async function benchImporters(only = ""): Promise<void> {
  const isChosen = (label: string): boolean =>
    only
      .toLowerCase()
      .split(" ")
      .every((word) => label.toLowerCase().includes(word));
  const rows: Record<string, string>[] = [];
  for (const each of CASES) {
    for (const [size, recordsOf] of Object.entries(SIZES)) {
      if (!isChosen(`${each.name} ${size}`)) continue;
      console.error(`${each.name}, ${size}…`);
      const folder = mkdtempSync(join(tmpdir(), "sluice-bench-"));
      rows.push(
        await measure(each, recordsOf(each.records), folder).finally(() => rmSync(folder, { recursive: true })),
      );
    }
  }
  if (rows.length > 0) printTable(`sluice import, with ${PAGE} opened every ${PAGE_EVERY_MS} ms`, rows);
  if (isChosen("polling")) await benchPolling();
}
