import { runDuePulls } from "@/lib/services/pulls/run";
import { get, ok } from "./api";

export const addPull = (fields) => ok("POST", "connections/lake/pulls", fields);
export const readPulls = async () => (await get("connections/lake/pulls")).items;

/** One turn of the job, and then every pull of the connection named lake. */
export async function runPulls(signal = new AbortController().signal) {
  await runDuePulls(signal);
  return readPulls();
}
