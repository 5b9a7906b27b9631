import type { Browser, BrowserContextOptions, Page } from "@playwright/test";

/** Times are in ms from the start of navigation. */
export interface Load {
  painted: number;
  /** The end of the load event, or of the last long task if that is later. */
  ready: number;
  /** As sent, so compressed. */
  scriptBytes: number;
}

// Text, because the compiler would add calls to helpers that the page lacks.
const READ_LOAD = `new Promise((resolve) => {
  const endsOf = (type) => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type, buffered: true });
    return observer.takeRecords().map((entry) => entry.startTime + entry.duration);
  };
  const scripts = () => performance.getEntriesByType("resource").filter(({ name }) => /\\.js($|\\?)/.test(name));
  const ready = () => Math.max(...endsOf("navigation"), ...endsOf("longtask"), ...scripts().map((each) => each.responseEnd));
  (function whenQuiet() {
    if (performance.now() - ready() < 200 || endsOf("largest-contentful-paint").length === 0) return setTimeout(whenQuiet, 50);
    resolve({
      painted: Math.max(...endsOf("largest-contentful-paint")),
      ready: ready(),
      scriptBytes: scripts().reduce((sum, each) => sum + each.encodedBodySize, 0),
    });
  })();
})`;

/** A first visit: nothing is cached. */
export async function measureLoad(browser: Browser, visitor: BrowserContextOptions, path: string): Promise<Load> {
  const context = await browser.newContext(visitor);
  try {
    const page = await context.newPage();
    const response = await page.goto(path);
    if (!response?.ok()) throw new Error(`${path} answered ${response?.status()}`);
    return await untilQuiet(page);
  } finally {
    await context.close();
  }
}

export function untilQuiet(page: Page): Promise<Load> {
  return page.evaluate<Load>(READ_LOAD);
}
