import { counted, formatList } from "@/lib/model/format";
import type { CountMethod } from "@/lib/model/schemas/vocabulary";
import type { TableView } from "@/lib/model/views/schemas";

export const METHOD_WORDS: Record<CountMethod, string> = {
  catalog: "Catalog",
  scan: "Scan",
  estimate: "Estimate",
  none: "Not counted",
};

export function everyWords(minutes: number): string {
  if (minutes === 60) return "every hour";
  return `every ${minutes % 60 === 0 ? counted(minutes / 60, "hour") : counted(minutes, "minute")}`;
}

const LESSONS = { freshness: "when it updates", completeness: "its usual row count" };

/** Completes "Still learning ...". */
export function lessonsOf({ learning }: TableView): string {
  return formatList(learning.map((monitor) => LESSONS[monitor]));
}
