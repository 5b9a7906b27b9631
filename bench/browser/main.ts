import { type Browser, type BrowserContextOptions, chromium } from "@playwright/test";
import { formatCount } from "@/lib/model/format";
import { obtainChromium } from "@/scripts/chromium";
import { percentile, printTable, spread } from "../measure";
import { ADMIN, withServer } from "../server";
import { SIZES, type Size, withLiveStore } from "../stores";
import { datasetName } from "../workload";
import { INTERACTIONS, measureInteraction } from "./interactions";
import { type Load, measureLoad } from "./load";

const SAMPLES = 3;
const PAGES = [
  ...["/", "/incidents", "/datasets", "/datasets/{name}", "/pipelines", "/drop-rates", "/lineage?dataset={name}"],
  ...["/quarantine", "/quarantine?dataset={name}", "/import"],
];

/** In the order of `PAGES` and `INTERACTIONS`. */
interface Figures {
  size: Size;
  loads: Load[][];
  interactions: number[][];
}

async function signIn(browser: Browser, baseURL: string): Promise<BrowserContextOptions> {
  const visitor = { baseURL, viewport: { width: 1440, height: 900 } };
  const context = await browser.newContext(visitor);
  await context.request.post("/api/v1/session", {
    data: { email: ADMIN.email, password: ADMIN.password },
    failOnStatusCode: true,
  });
  const storageState = await context.storageState();
  await context.close();
  return { ...visitor, storageState };
}

function measure(browser: Browser, size: Size): Promise<Figures> {
  const datasets = Array.from({ length: SAMPLES }, (_, turn) => datasetName(spread(turn, SIZES[size])));
  async function sample<Figure>(measureOn: (dataset: string) => Promise<Figure>): Promise<Figure[]> {
    const figures: Figure[] = [];
    for (const dataset of datasets) figures.push(await measureOn(dataset));
    return figures;
  }
  return withLiveStore(size, (dataDir) =>
    withServer(dataDir, async ({ origin }) => {
      const visitor = await signIn(browser, origin);
      const figures: Figures = { size, loads: [], interactions: [] };
      for (const path of PAGES)
        figures.loads.push(await sample((dataset) => measureLoad(browser, visitor, path.replace("{name}", dataset))));
      const page = await browser.newPage(visitor);
      for (const interaction of INTERACTIONS)
        figures.interactions.push(await sample((dataset) => measureInteraction(page, interaction, dataset)));
      await page.close();
      return figures;
    }),
  );
}

function median(values: number[] = []): string {
  return formatCount(percentile(values, 0.5));
}

function print(stores: Figures[]): void {
  const bySize = (cellOf: (figures: Figures) => string): Record<string, string> =>
    Object.fromEntries(stores.map((figures) => [figures.size, cellOf(figures)]));
  printTable(
    `First visits: largest paint / ready, in ms. Medians of ${SAMPLES}.`,
    PAGES.map((path, at) => ({
      Page: `\`${path}\``,
      "JavaScript, kB": median(stores[0]?.loads[at]?.map(({ scriptBytes }) => scriptBytes / 1000)),
      ...bySize(({ loads }) =>
        (["painted", "ready"] as const).map((moment) => median(loads[at]?.map((load) => load[moment]))).join(" / "),
      ),
    })),
  );
  printTable(
    `From the first key or click to the frame that shows the result, in ms. Medians of ${SAMPLES}.`,
    INTERACTIONS.map(({ name }, at) => ({ Interaction: name, ...bySize((each) => median(each.interactions[at])) })),
  );
}

/** `npm run bench -- browser large` runs one store. */
export async function benchBrowser(only = ""): Promise<void> {
  const browser = await chromium.launch({ executablePath: obtainChromium() });
  try {
    console.log(`Chromium ${browser.version()}`);
    const stores: Figures[] = [];
    for (const size of ["small", "large", "huge"] as const)
      if (size.includes(only)) stores.push(await measure(browser, size));
    print(stores);
  } finally {
    await browser.close();
  }
}
