import { counted, formatCount, formatList } from "@/lib/model/format";
import type { PullKind } from "@/lib/model/pulls";
import type { Brought, PullView } from "@/lib/model/views/pulls";

export const PURPOSES: Record<PullKind, string> = {
  pipeline:
    "Its builds, expectations, drop rates and lineage. The connection must sign in as the pipeline's owner or run-as user.",
  eventTable: "Builds, expectations, drop rates and lineage, from a table that a pipeline publishes its log to.",
  systemEvents:
    "Builds, expectations, drop rates and lineage of every pipeline, from the system table. Its name may differ in your workspace.",
  tableLineage: "Which tables feed which, and the dashboards that read them.",
  columnLineage: "Which columns feed which, and the dashboards that read them.",
  monitoring:
    "Databricks' own verdicts on freshness and completeness. Only account admins can read the table until they grant it.",
};

export function pullPath({ id }: Pick<PullView, "id">): string {
  return `/api/v1/pulls/${id}`;
}

export function describeEvery(minutes: number): string {
  if (minutes === 1440) return "Daily";
  if (minutes === 60) return "Hourly";
  return `Every ${minutes % 60 === 0 ? counted(minutes / 60, "hour") : counted(minutes, "minute")}`;
}

export function describeBrought({ added, known }: Brought): string {
  const news = Object.entries(added).map(([what, count]) => counted(count, what.slice(0, -1), what));
  if (news.length === 0) return known > 0 ? `Nothing new in ${counted(known, "row")}.` : "No rows.";
  return `Added ${formatList(news, news.length)}${known > 0 ? `; ${formatCount(known)} already known` : ""}.`;
}
