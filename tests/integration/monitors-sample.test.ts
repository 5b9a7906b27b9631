import { expect, test, vi } from "vitest";
import { DAY } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { judgeNow } from "@/lib/services/monitors/run";
import { get, ok } from "@/tests/support/api";
import { time, withClock } from "@/tests/support/monitors";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();
withClock();

/** A stopped load published nothing, so these are truly stale once the night is over. */
const STOPPED = ["stale demo.billing.invoices", "stale demo.supply.inventory"];
const STORIES = [
  "incomplete demo.billing.payments",
  "incomplete demo.raw.payments",
  "jump demo.sales.orders",
  "jump demo.web.ad_spend",
  "stale demo.care.reviews",
  "stale demo.raw.reviews",
];
const TIMES = process.env.SAMPLE_TIMES?.split(",") ?? ["2026-10-31T03:59", "2026-11-02T04:01"];

async function verdicts() {
  const datasets = await db().prisma.dataset.findMany({ where: { faults: { not: null } } });
  return datasets
    .flatMap(({ name, faults }) =>
      JSON.parse(faults).flatMap(({ type, learned }) => (learned && type !== "drift" ? `${type} ${name}` : [])),
    )
    .filter((verdict) => !STOPPED.includes(verdict))
    .sort();
}

test.each(TIMES)(
  "the monitors find the sample's stories and nothing else, at %s and days later",
  async (now) => {
    vi.useFakeTimers({ toFake: ["Date"], now: time(now) });
    await ok("POST", "sample", {});
    expect(await verdicts()).toEqual(STORIES);
    expect((await get("datasets/demo.raw.payments")).because).toMatch(/rows, (4[5-9]|5[0-5])(\.\d)?% of the usual/);

    vi.advanceTimersByTime(3 * DAY);
    await judgeNow((await db().prisma.dataset.findMany()).map(({ id }) => id));
    expect(await verdicts()).toEqual(STORIES);
  },
  60_000,
);
