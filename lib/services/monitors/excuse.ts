// "This was expected", and taking it back.
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { formatTime } from "@/lib/model/format";
import { MONITOR_NAMES } from "@/lib/model/monitors";
import { isoTime } from "@/lib/model/time";
import { DONE, type Done } from "@/lib/model/views/common";
import type { ExcuseInput, ExcuseReceipt, ExcuseRemoval } from "@/lib/model/views/monitors";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { changeDatasets } from "@/lib/services/health/refresh";
import { judgeAgain } from "./judge";
import { readTold, watch } from "./watch";

/** Clears the learned verdict that stood at a time, and has the monitor learn from what it saw. */
export function markExpected(actor: Actor, input: ExcuseInput): Promise<ExcuseReceipt> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const { monitor, at: time = tx.now } = input;
    const dataset = await loadDataset(tx, actor, "editor", input);
    const told = (await readTold(tx, [dataset.id]))(dataset);
    const { episodes } = (await watch(tx, dataset, told, time, tx.now))[monitor];
    const standing = episodes.filter(
      ({ since, until }) => since <= Math.min(time, tx.now) && time < (until ?? Infinity),
    );
    const verdict = standing.find(({ learned }) => learned);
    if (!verdict) {
      const name = `The ${MONITOR_NAMES[monitor].toLowerCase()} monitor of ${dataset.name}`;
      throw new SluiceError(
        "conflict",
        standing.length > 0
          ? `${name} judged this by a stated limit, which learns nothing. Change the limit instead.`
          : `${name} had no verdict against it on ${formatTime(time)}.`,
      );
    }
    // A silence is excused for as long as it has lasted.
    const at = monitor === "freshness" ? Math.min((verdict.until ?? Infinity) - 1, tx.now) : verdict.about;
    const key = { datasetId: dataset.id, monitor, at };
    const made = { by: actor.name, madeAt: tx.now };
    await tx.prisma.monitorExcuse.upsert({
      where: { datasetId_monitor_at: key },
      create: { ...key, ...made },
      update: made,
    });
    await audit(tx, actor, "monitor.expected", subjectOf(dataset), verdict.because);
    await judgeAgain(changes, dataset.id);
    return { at: isoTime(at) };
  });
}

export function unmarkExpected(actor: Actor, input: ExcuseRemoval): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const { monitor, at } = input;
    const dataset = await loadDataset(tx, actor, "editor", input);
    const { count } = await tx.prisma.monitorExcuse.deleteMany({ where: { datasetId: dataset.id, monitor, at } });
    if (count === 0) throw new SluiceError("not_found", `Nothing is marked as expected at ${isoTime(at)}.`);
    await audit(tx, actor, "monitor.unexpected", subjectOf(dataset), `${MONITOR_NAMES[monitor]}, ${formatTime(at)}`);
    await judgeAgain(changes, dataset.id);
    return DONE;
  });
}
