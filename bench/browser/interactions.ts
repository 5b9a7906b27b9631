import type { Locator, Page } from "@playwright/test";
import { untilQuiet } from "./load";

interface Interaction {
  name: string;
  /** Where it starts. */
  path: string;
  act(page: Page, dataset: string): Promise<void>;
  /** Absent before it, and there after it. */
  result(page: Page, dataset: string): Locator;
}

const link = (page: Page, text: string): Locator => page.locator(`a:text-is("${text}")`);

export const INTERACTIONS: Interaction[] = [
  {
    name: "Open Datasets from the sidebar",
    path: "/",
    act: (page) => page.locator('nav a[href="/datasets"]').click(),
    result: (page) => page.locator('h1:has-text("Datasets")'),
  },
  {
    name: "Filter the list, with its pause of 200 ms",
    path: "/datasets",
    act: (page, dataset) => page.getByPlaceholder("Filter by name or owner").fill(dataset),
    result: (page) => link(page, "Clear filters"),
  },
  {
    name: "Open a dataset from the list",
    path: "/datasets?q={name}",
    act: (page, dataset) => page.locator(`a[href="/datasets/${dataset}"]`).first().click(),
    result: (page) => page.locator(".recharts-surface"),
  },
  {
    name: "Show 90 days of a dataset",
    path: "/datasets/{name}",
    act: (page) => link(page, "90d").click(),
    result: (page) => link(page, "90d").and(page.locator("[aria-current]")),
  },
  {
    name: "Open the search, and find a dataset",
    path: "/incidents",
    async act(page, dataset) {
      await page.keyboard.press("Control+k");
      await page.getByPlaceholder("Search datasets").fill(dataset);
    },
    result: (page, dataset) => page.locator("[cmdk-item]").filter({ hasText: dataset }),
  },
  {
    name: "Open a quarantined row",
    path: "/quarantine?dataset={name}",
    async act(page) {
      await page.keyboard.press("g");
      await page.keyboard.press("o");
    },
    result: (page) => page.getByRole("region", { name: "History", exact: true }),
  },
];

/** Notes the first input and the last change of the page by the page's own clock, since the driver only polls. */
const WATCH = `{
  const times = (window.benchTimes = {});
  for (const type of ["pointerdown", "keydown", "input"])
    addEventListener(type, (event) => (times.input ??= event.timeStamp), true);
  const noteFrame = () => requestAnimationFrame(() => setTimeout(() => (times.shown = performance.now())));
  new MutationObserver(noteFrame).observe(document.body, { subtree: true, childList: true });
}`;
const READ_TIME = `new Promise((resolve) =>
  requestAnimationFrame(() => setTimeout(() => resolve(benchTimes.shown - benchTimes.input))))`;

/** From the first key or click to the frame that shows the result, in ms. */
export async function measureInteraction(page: Page, interaction: Interaction, dataset: string): Promise<number> {
  const { name, path, act, result } = interaction;
  await page.goto(path.replace("{name}", dataset));
  await untilQuiet(page);
  if ((await result(page, dataset).count()) > 0) throw new Error(`"${name}" has its result before it starts`);
  await page.evaluate(WATCH);
  await act(page, dataset);
  await result(page, dataset).first().waitFor();
  return page.evaluate<number>(READ_TIME);
}
