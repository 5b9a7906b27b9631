import { card, cellsOf, expectAccessible, expectNoSidewaysScroll, follow, stat } from "./browsing";
import { expect, test } from "./fixtures";
import { CLICKS, startWatching } from "./watching";

test("a stream's card follows its watcher without a reload, and leads to the rows that it held", async ({
  page,
  api,
}) => {
  const watcher = await startWatching(api);
  await page.goto(`/datasets/${CLICKS}`);
  const stream = card(page, "Stream");
  await expect(stream).toContainText("No watcher has read this topic yet");

  await watcher.report();
  await watcher.send({ messages: 1000, broken: 3 });
  await watcher.send({ messages: 1000, broken: 1, waiting: 40 });
  await expect(stat(stream, "Drop rate")).toHaveText(["0.2%", "4 quarantined, 0 dropped"]);
  await expect(stat(stream, "Median delay").first()).toHaveText(/^12\d\sms$/);
  await expect(cellsOf(stream, "id_required")).toHaveText(["id_required", "4", "0.2%"]);
  await expect(stream.getByRole("table", { name: "Partitions" }).getByRole("cell")).toHaveText(["0", "2,000", "40"]);
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectNoSidewaysScroll(page);

  await watcher.report({ isLeaving: true });
  await expect(stat(stream, "Lag")).toHaveText(["–", "Unknown without a watcher"]);
  await follow(stream, "24h");
  await expect(stat(stream, "Messages in 24 hours").first()).toHaveText("2,000");
  await follow(stream, "4 quarantined");
  await expect(page.getByText("4 rows wait in quarantine")).toBeVisible();
});
