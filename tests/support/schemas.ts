import { afterEach, beforeEach, vi } from "vitest";
import { lookAtDueSchemas } from "@/lib/jobs/schemas";
import { db } from "@/lib/platform/store/current";
import { get, ok } from "./api";

const realNow = Date.now;
let ahead = 0;

/** The clock runs, as the engines' do, and `later` puts it ahead. */
export function withRunningClock() {
  beforeEach(() => {
    ahead = 0;
    vi.spyOn(Date, "now").mockImplementation(() => realNow() + ahead);
  });
  afterEach(() => vi.restoreAllMocks());
}

export const runJob = () => lookAtDueSchemas(new AbortController().signal);

export async function later(ms) {
  ahead += ms;
  await runJob();
}

/** Adds the connection, monitors the schema, and waits for the first look. */
export async function monitor({ name, url }, schema, choices = {}) {
  await ok("POST", "connections", { name, url });
  const { id } = await ok("POST", "schemas", { connection: name, schema, ...choices });
  await runJob();
  const tables = async () =>
    Object.fromEntries((await get(`schemas/${id}/tables`)).items.map((table) => [table.name, table]));
  return {
    path: `schemas/${id}`,
    read: () => get(`schemas/${id}`),
    tables,
    async look() {
      await ok("POST", `schemas/${id}/look`, {});
      await runJob();
      return tables();
    },
  };
}

export const countRuns = () => db().prisma.run.count();
export const pathOf = ({ dataset }, rest = "") => `datasets/${encodeURIComponent(dataset)}${rest}`;
export const downstreamOf = async (table) => (await get(pathOf(table, "/impact"))).items.map(({ name }) => name).sort();
