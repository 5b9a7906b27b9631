import { expect, test } from "vitest";
import { isoDay } from "@/lib/model/time";
import { holidaysOf } from "@/lib/monitors/holidays";

const datesOf = async (country, ...years) => [...(await holidaysOf(country, years))].map(isoDay);

test("public holidays include the days off in their place, and no mere observances", async () => {
  const dates = await datesOf(" us ", 2026, 2027);
  expect(dates).toEqual(expect.arrayContaining(["2026-07-03", "2026-11-26", "2027-01-01"]));
  expect(dates).not.toContain("2026-02-14");
});

test("a region adds its own", async () => {
  expect(await datesOf("DE-BY", 2026)).toContain("2026-01-06");
  expect(await datesOf("DE", 2026)).not.toContain("2026-01-06");
});

test("a holiday of several days gives each of them", async () => {
  expect(await datesOf("RU", 2026)).toEqual(expect.arrayContaining(["2026-01-02", "2026-01-05", "2026-01-06"]));
  expect(await datesOf("KR", 2026)).toEqual(expect.arrayContaining(["2026-02-17", "2026-02-18"]));
});

test.each(["XX", "DE-XX", "constructor", ""])("%j is refused by name", async (country) => {
  await expect(holidaysOf(country, [2026])).rejects.toThrow(`No public holidays are known for "${country}"`);
});
