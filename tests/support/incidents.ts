import { afterEach, beforeEach, vi } from "vitest";
import { parseRunRecords } from "@/lib/importers/run-records";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { consumerKey } from "@/lib/model/names";
import { db } from "@/lib/platform/store/current";
import { SYSTEM } from "@/lib/services/authorise";
import { sweepHealth } from "@/lib/services/health/sweep";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { get, sendRuns } from "./api";

/** The clock stands still unless a test calls `pass`. */
export function withStoppedClock() {
  beforeEach(() => vi.useFakeTimers({ toFake: ["Date"] }));
  afterEach(() => vi.useRealTimers());
}

/** Runs the jobs, lets time go by, and runs them again. */
export async function pass(ms = TIMING.groupWait) {
  await notifyOfIncidents();
  vi.setSystemTime(Date.now() + ms);
  await sweepHealth();
  await notifyOfIncidents();
}

/** `owners` by dataset, edges as "a>b", and the dataset that each dashboard reads. */
export function declare(owners, edges = [], dashboards = {}) {
  const input = parseRunRecords([]);
  const definition = {
    at: Date.now(),
    datasets: Object.entries(owners).map(([name, owner]) => ({ name, owner })),
    consumers: Object.keys(dashboards).map((name) => ({ name, key: consumerKey(name), type: "dashboard" })),
    edges: [
      ...edges.map((edge) => ({ from: edge.split(">")[0], to: edge.split(">")[1] })),
      ...Object.entries(dashboards).map(([name, from]) => ({ from, to: consumerKey(name) })),
    ],
  };
  input.batches = [{ runs: [], events: [], lookups: [], definitions: [definition] }];
  return recordInput(SYSTEM, sliceInput(input), {});
}

let runs = 0;

/** An audit of now, with a status for each check. It moves the clock on, so that each is newer than the last. */
export function audit(dataset, statuses, rest = {}) {
  vi.setSystemTime(Date.now() + 1);
  runs += 1;
  const checks = Object.entries(statuses).map(([name, status]) => ({ name, status }));
  return { dataset, id: `run-${runs}`, at: new Date().toISOString(), checks, ...rest };
}

export const fail = (...datasets) => sendRuns(...datasets.map((name) => audit(name, { unique_id: "fail" })));
export const mend = (...datasets) => sendRuns(...datasets.map((name) => audit(name, { unique_id: "pass" })));

export const incidents = async (query = "") => (await get(`incidents?${query}`)).items;
export const unresolved = async () => (await incidents("state=unresolved")).map(({ dataset }) => dataset).sort();
export const timelineOf = async (id) => (await get(`incidents/${id}`)).timeline.map(({ text }) => text).join("\n");

export async function queuedMessages() {
  const alerts = await db().prisma.alert.findMany({ orderBy: { id: "asc" } });
  return alerts.map(({ team, message }) => ({ team, ...JSON.parse(message) }));
}

/** What people were sent, oldest first, as "team kind". */
export const told = async () =>
  (await queuedMessages()).filter(({ kind }) => kind !== "acknowledged").map(({ team, kind }) => `${team} ${kind}`);

export async function membersByCause() {
  const views = await Promise.all((await incidents("state=unresolved")).map(({ id }) => get(`incidents/${id}`)));
  return Object.fromEntries(views.map(({ dataset, members }) => [dataset, members.map(({ name }) => name).sort()]));
}
