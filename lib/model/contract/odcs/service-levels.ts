import type { ContractInput } from "@/lib/model/contract/schema";
import { Duration } from "@/lib/model/contract/values";
import { DAY } from "@/lib/model/time";
import type { Entry } from "./entry";
import { columnNamed, finderOf, findProperty, KEYS, splitReference } from "./names";

const ISO_DURATION = /^p(?:(\d+)y)?(?:(\d+)w)?(?:(\d+)d)?(?:t(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?)?$/;

function inMs(text: string): number {
  if (/^[\d.]+ ?(y|yrs?|years?)$/.test(text)) return Number.parseFloat(text) * 365 * DAY;
  return Duration.safeParse(text.replace(/hrs?$/, "h")).data ?? Number.NaN;
}

/** NaN when it is not a length of time. */
function durationOf(level: Entry): number {
  const value = level.get("value").word();
  const [, ...parts] = ISO_DURATION.exec(value) ?? [];
  if (parts.some(Boolean)) return parts.reduce((sum, part = "0", index) => sum + inMs(`${part}${"ywdhms"[index]}`), 0);
  return inMs(/\d$/.test(value) ? `${value}${level.get("unit").word()}` : value);
}

/** The strictest latency that is promised for a column of the table. Every other service level is listed. */
export function freshnessOf(root: Entry, table: Entry): ContractInput["freshness"] {
  const describesTables = root.get("schema").items().length > 0;
  const promised = root
    .get("slaProperties")
    .items()
    .flatMap((level) => {
      level.skipUnknownKeys(KEYS.sla);
      const property = level.get("property").text();
      if (!/^(latency|ly|freshness)$/i.test(property ?? ""))
        return level.skip(`the service level ${property ?? "without a property"} is not checked`) ?? [];
      const within = durationOf(level);
      if (!(within >= 1000)) return level.skip(`${property} needs a length of time, like value: 24 with unit: h`) ?? [];
      const elements = level.get("element").text() ?? root.get("slaDefaultElement").text();
      if (!elements) return level.skip(`${property} needs an element that names the column with the time`) ?? [];
      return elements.split(",").flatMap((element) => {
        const named = splitReference(element.trim());
        const isOurs = named.table ? finderOf([table])(named.table) : findProperty(table, named.column);
        if (describesTables && !isOurs)
          return level.skip(`${property} is for ${element.trim()}, which is not in this table`) ?? [];
        return { level, column: columnNamed(table, named.column), within };
      });
    });
  const [strictest, ...others] = promised.toSorted((a, b) => a.within - b.within);
  for (const { level, column } of others)
    if (column !== strictest?.column) level.skip(`freshness is checked on ${strictest?.column} only, not on ${column}`);
  return strictest && { column: strictest.column, within: `${strictest.within / 1000}s` };
}
