import { parseInput } from "@/lib/importers/parse-input";
import { formatCount } from "@/lib/model/format";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { percentile, printTable, timed } from "../measure";
import { record, withStore } from "../stores";
import { continuousUpdate, jsonLines, microBatches } from "./lakehouse";

const EVENTS_PER_DAY = 5000;
const POLL_EVENTS = 100;
const POLLS = 9;

async function importEvents(events: Iterable<object>): Promise<void> {
  await record(await parseInput([...jsonLines(events)].join(""), { hints: {}, lookup: async () => new Map() }));
}

async function pollAfter(days: number): Promise<Record<string, string>> {
  const times: number[] = [];
  const end = Date.now() - HOUR;
  await withStore("empty", async (dataDir) => {
    await openStore({ dataDir, allowedFolders: [] });
    await importEvents(continuousUpdate(days * EVENTS_PER_DAY, end - days * DAY, end));
    for (let poll = 0; poll < POLLS; poll++) {
      const events = [...microBatches(POLL_EVENTS, end + poll * MINUTE, end + (poll + 1) * MINUTE)];
      times.push(await timed(() => importEvents(events)));
    }
    await closeStore();
  });
  return {
    Days: `${days}`,
    "Events so far": formatCount(days * EVENTS_PER_DAY),
    "Median ms": percentile(times, 0.5).toFixed(0),
  };
}

export async function benchPolling(): Promise<void> {
  const rows = [await pollAfter(1), await pollAfter(7), await pollAfter(28)];
  printTable(`Storing ${POLL_EVENTS} more events of a continuous Lakeflow update with 20 flows`, rows);
}
