import { printTable } from "../measure";

export const SAMPLES = 20;
const TARGET = { timesSmall: 2, timesEmptyPage: 10 };
const SLOWEST_SHOWN = 12;

/** In ms, on the small, large and huge store. */
export type BySize = [small: number, large: number, huge: number];

export interface Timing {
  name: string;
  p95: BySize;
  more?: Record<string, BySize>;
}

export function rowOf({ name, p95: [small, large, huge], more = {} }: Timing): Record<string, string> {
  return {
    Request: name,
    Small: small.toFixed(1),
    Large: large.toFixed(1),
    Huge: huge.toFixed(1),
    "Large / small": `${(large / small).toFixed(1)}x`,
    "Huge / large": `${(huge / large).toFixed(1)}x`,
    ...Object.fromEntries(Object.entries(more).map(([title, each]) => [title, each.map(Math.round).join(" / ")])),
  };
}

/** Shows the slowest and all that miss a target, and counts the rest. */
export function report(title: string, timings: Timing[], emptyPage: number): void {
  if (timings.length === 0) return;
  const { timesSmall, timesEmptyPage } = TARGET;
  const targets: Record<string, (p95: BySize) => boolean> = {
    [`large within ${timesSmall}x small`]: ([small, large]) => large <= timesSmall * small,
    [`large within ${timesEmptyPage}x an empty page`]: ([, large]) => large <= timesEmptyPage * emptyPage,
    [`huge within ${timesEmptyPage}x an empty page`]: ([, , huge]) => huge <= timesEmptyPage * emptyPage,
  };
  const slowest = timings.toSorted((a, b) => Math.max(...b.p95) - Math.max(...a.p95)).slice(0, SLOWEST_SHOWN);
  const shown = timings.filter((each) => slowest.includes(each) || Object.values(targets).some((is) => !is(each.p95)));
  const which = shown.length < timings.length ? ` The ${SLOWEST_SHOWN} slowest, and all that miss a target.` : "";
  printTable(`${title}: p95 of ${SAMPLES}, in ms.${which}`, shown.map(rowOf));
  const met = Object.entries(targets).map(([name, is]) => `${name}: ${timings.filter(({ p95 }) => is(p95)).length}`);
  console.log(`\nOf ${timings.length}, ${met.join("; ")}.`);
}
