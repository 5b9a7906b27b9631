import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Client, connect } from "../client";
import { spread, timed } from "../measure";
import { type Server, withServer } from "../server";
import { LAST_NIGHT, SIZES, type Size, withLiveStore } from "../stores";
import { datasetName, pipelineName } from "../workload";
import { furnish, type Values } from "./furnish";
import type { Write } from "./writes";

/** A server on one store. Each turn names another dataset, from the first (the widest impact) to the last. Times are in ms. */
export interface Subject {
  size: Size;
  server: Server;
  read(path: string, turn: number): Promise<number>;
  write(write: Write, turn: number): Promise<number>;
}

function subjectOver(size: Size, server: Server, stranger: Client, furnished: Values): Subject {
  const indexAt = (turn: number): number => spread(turn, SIZES[size]);
  function fill(path: string, index: number): string {
    const values: Values = {
      ...{ name: datasetName(index), pipeline: pipelineName(index), word: `table_${index}` },
      ...{ check: `rule_0_of_${index}`, run: `load-${LAST_NIGHT}`, ...furnished },
    };
    return path.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
  }
  return {
    size,
    server,
    read(path, turn) {
      const url = fill(path, indexAt(turn));
      return timed(() => (path === "/sign-in" ? stranger : server).send("GET", url));
    },
    write({ method, path, body }, turn) {
      const [url, sent] = [fill(path, indexAt(turn)), JSON.stringify(body(indexAt(turn)))];
      return timed(() => server.send(method, url, sent));
    },
  };
}

async function withSubject(size: Size, warehouseUrl: string, use: (subject: Subject) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  async function serve(server: Server): Promise<void> {
    const stranger = connect(server.origin);
    const furnished = await furnish(server, folder, warehouseUrl);
    await use(subjectOver(size, server, stranger, furnished)).finally(stranger.close);
  }
  await withLiveStore(size, (dataDir) => withServer(dataDir, serve, { args: ["--allow-folder", folder] })).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}

/** Runs `use` while a server of each size is up. */
export function withSubjects(
  [size, ...others]: Size[],
  warehouseUrl: string,
  use: (subjects: Subject[]) => Promise<void>,
): Promise<void> {
  if (!size) return use([]);
  return withSubject(size, warehouseUrl, (first) =>
    withSubjects(others, warehouseUrl, (rest) => use([first, ...rest])),
  );
}
