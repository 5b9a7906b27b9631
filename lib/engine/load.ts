// Judges deliveries one by one, and publishes those that pass.
import { join } from "node:path";
import { agendaOf } from "./agenda";
import { checkDelivery, type Drafts } from "./check-delivery";
import { joinParquet } from "./duckdb/outputs";
import { withSession } from "./duckdb/session";
import { hasRunaway } from "./duckdb/watchdog";
import type { Delivery } from "./files/deliveries";
import { findFiles } from "./files/find";
import { deliveryFileName, moveIntoPlace } from "./files/target";
import { findReleased, type Released } from "./release/identities";
import { replaceReleased } from "./release/withdraw";
import type { CheckRequest, Feed, Finished } from "./request";

interface Turn {
  delivery: Delivery;
  isNewest: boolean;
  /** The Parquet files whose keys are taken. */
  published: string[];
  released?: Released[];
  replaces?: string;
  drafts: Drafts;
}

async function judge(request: CheckRequest, feed: Feed, turn: Turn): Promise<Finished> {
  const { delivery, isNewest, published, released, replaces, drafts } = turn;
  const rowsFile = request.newRowsFile?.() ?? drafts.rows;
  const { name, files } = delivery;
  const subject = { ...feed, files, delivery: name, published, released, replaces, isNewest };
  return { ...(await checkDelivery(subject, { ...drafts, rows: rowsFile }, request)), rowsFile };
}

/** Each delivery is a file of its own. Without a folder for drafts, nothing is published. */
export async function loadIntoTarget(
  request: CheckRequest,
  feed: Feed,
  target: string | undefined,
  draftFolder: string | undefined,
): Promise<void> {
  const { deliveries, isNewest, reopen, remember } = await agendaOf(request, feed, target);
  for (const [position, delivery] of deliveries.entries()) {
    const fileName = deliveryFileName(delivery.name);
    const inTarget = target ? findFiles({ path: "*.parquet" }, target) : [];
    const released = findReleased(inTarget, delivery.name);
    const published = inTarget.filter(({ name }) => name !== fileName).map(({ path }) => path);
    const accepted = draftFolder && join(draftFolder, `accepted-${position}`);
    const replaces = inTarget.find(({ name }) => name === fileName)?.path;
    const { key, quarantine, timezone } = request.contract;
    const rows = draftFolder && !quarantine.keep ? join(draftFolder, "rows") : undefined;
    const finished = await judge(request, feed, {
      delivery,
      isNewest: isNewest(delivery),
      published,
      released,
      replaces,
      drafts: { accepted, rows },
    });
    const publishes = target && accepted && !finished.run.stopped;
    if (publishes) reopen(delivery);
    if (publishes && rows) {
      const { limits } = request;
      await replaceReleased({
        file: join(target, fileName),
        accepted,
        key,
        released,
        rowsFile: finished.rowsFile ?? rows,
        limits,
        timezone,
      });
    }
    if (publishes) moveIntoPlace(accepted, join(target, fileName));
    await request.onChecked({ ...finished, publishedTo: publishes ? target : undefined });
    remember([[delivery, finished]]);
    if (hasRunaway()) break;
  }
}

async function joined({ limits, contract }: CheckRequest, parts: string[]): Promise<string> {
  if (parts.length === 1) return parts[0] as string;
  const whole = `${parts[0]}-whole`;
  const options = { limits, files: parts, outputFiles: [whole], timezone: contract.timezone };
  await withSession(options, (session) => joinParquet(session, parts, whole));
  return whole;
}

/** `out` gets the rows of all the deliveries that this check takes, so none is done until all are. */
export async function loadIntoOut(request: CheckRequest, feed: Feed, out: string, draftFolder: string): Promise<void> {
  const { deliveries, isNewest, remember } = await agendaOf(request, feed, undefined);
  const results = new Map<Delivery, Finished>();
  const parts = { accepted: [] as string[], quarantined: [] as string[] };
  for (const [position, delivery] of deliveries.entries()) {
    const accepted = join(draftFolder, `accepted-${position}`);
    const quarantined = join(draftFolder, `quarantined-${position}`);
    const turn = {
      delivery,
      isNewest: isNewest(delivery),
      published: parts.accepted,
      drafts: { accepted, quarantined },
    };
    const finished = await judge(request, feed, turn);
    results.set(delivery, finished);
    if (hasRunaway()) break;
    if (finished.run.stopped) continue;
    parts.accepted.push(accepted);
    parts.quarantined.push(quarantined);
  }
  if (parts.accepted.length > 0) {
    const [accepted, quarantined] = [await joined(request, parts.accepted), await joined(request, parts.quarantined)];
    moveIntoPlace(quarantined, join(out, "quarantined.parquet"));
    moveIntoPlace(accepted, join(out, "accepted.parquet"));
  }
  for (const finished of results.values())
    await request.onChecked({ ...finished, publishedTo: finished.run.stopped ? undefined : out });
  remember(results);
}
