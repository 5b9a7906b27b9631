// A site that the server may use, and the scheduler's work done step by step.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { Dispatcher } from "@/lib/jobs/tasks/dispatch";
import { get, ok } from "./api";
import { newSite } from "./engine";

/** Ends at once for rows whose spin is 0, and never for FOREVER. */
export const SPINS = { name: "spins", query: "SELECT n FROM data, range(spin) t(n) WHERE hash(n) = 1" };
export const FOREVER = 1_000_000_000_000;

export const contractOf = (keys = {}) =>
  stringify({
    dataset: "orders",
    source: { path: "landing/{delivery}.csv" },
    target: { path: "silver" },
    columns: { id: "bigint", spin: "bigint" },
    ...keys,
  });

export function allowedSite(files = {}) {
  const site = newSite({ "landing/a.csv": "id,spin\n1,0\n2,0\nx,0\n", ...files });
  vi.stubEnv("SLUICE_ALLOWED_FOLDERS", site.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return {
    ...site,
    push(keys = {}, name = "orders.yml", options = {}) {
      site.write({ [name]: contractOf(keys) });
      return ok("POST", "schedules", { file: site.path(name), ...options });
    },
  };
}

/** Stops the clock of this process, though not of its children. */
export function setClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: typeof time === "string" ? Date.parse(time) : time });
  onTestFinished(() => void vi.useRealTimers());
}

/** A server's dispatcher, and the processes that it has started. */
export function newRunner() {
  const dispatcher = new Dispatcher();
  const children = [];
  const note = ({ process }) => children.push(process);
  subscribe("child_process", note);
  onTestFinished(() => {
    unsubscribe("child_process", note);
    for (const child of children) child.kill("SIGKILL");
  });
  async function drain() {
    await dispatcher.tick();
    await dispatcher.settled();
  }
  return { dispatcher, children, drain };
}

export const request = (name = "orders", body = {}, who = undefined) => ok("POST", `datasets/${name}/tasks`, body, who);
export const reread = ({ dataset, id }, who = undefined) => get(`datasets/${dataset}/tasks/${id}`, who);
export const scheduleOf = (name = "orders") => get(`datasets/${name}/schedule`);

export async function runNow(name = "orders") {
  const task = await request(name);
  await newRunner().drain();
  return reread(task);
}
