import { DAY, dayOf } from "@/lib/model/time";

/** A country's public holidays, as days since 1970. Takes "US", or a region such as "DE-BY". */
export async function holidaysOf(country: string, years: readonly number[]): Promise<Set<number>> {
  // The library's data is large, and most servers never name a country.
  const { default: Holidays } = await import("date-holidays");
  const [code = "", region] = country.trim().toUpperCase().split("-");
  const calendar = new Holidays({ types: ["public"] });
  if (!Object.hasOwn(calendar.getCountries(), code) || (region && !calendar.getStates(code)?.[region])) {
    throw new Error(`No public holidays are known for "${country}". Use an ISO code such as US, GB or DE-BY.`);
  }
  calendar.init(code, region ?? "", { types: ["public"] });
  return new Set(
    years
      .flatMap((year) => calendar.getHolidays(year))
      .flatMap(({ date, start, end }) => {
        const first = dayOf(Date.parse(date.slice(0, 10)));
        const length = Math.max(1, Math.round((end.getTime() - start.getTime()) / DAY));
        return Array.from({ length }, (_, index) => first + index);
      }),
  );
}
